package dev.assay.site;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.dataset.Schema;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.rows.ColumnSummary;
import dev.assay.dataset.rows.ParsedRows;
import dev.assay.dataset.rows.ParsedRows.Statistics;
import dev.assay.dataset.rows.ParsedRows.Variable;
import dev.assay.dataset.rows.StoredRecords;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Makes a site's survey from its training rows. */
final class Surveyor {
    private Surveyor() {}

    static Survey survey(ParsedRows rows) {
        Splits splits = new Splits(rows);
        Schema own = rows.draft();
        Survey.Kind kind = Survey.Kind.valueOf(Encoding.of(own).kind().name());
        BitSet training = splits.union(SiteRows.Part.TRAIN);
        Statistics<SiteStatistics> sums = rows.statistics(training::get, SiteStatistics::new);
        JsonNode channelsLast = own.encoding().get("channelsLast");
        StoredRecords records = rows.records();
        List<Integer> shape = records == null ? own.inputShape() : List.of(records.meanBytes(training::get));
        return new Survey(
                Survey.VERSION,
                kind,
                training.cardinality(),
                splits.leftOutRows(),
                own.encoding().path("label").asText(),
                kind == Survey.Kind.TABLE ? columns(rows, sums) : List.of(),
                kind == Survey.Kind.TABLE ? List.of() : shape,
                channelsLast == null ? null : channelsLast.asBoolean(),
                kind == Survey.Kind.ARRAY ? sums.values().moments() : null,
                splits.classes(),
                sums.label().moments(),
                Encoding.of(own).isDeep() ? own.encoding().path("divisor").asInt() : null);
    }

    private static List<Survey.Column> columns(ParsedRows rows, Statistics<SiteStatistics> sums) {
        List<Survey.Column> columns = new ArrayList<>();
        int features = 0;
        for (ColumnSummary column : rows.columns()) {
            if (column.role().equals("feature")) {
                Variable variable = rows.variables().get(features);
                SiteStatistics told = sums.variables().get(features++);
                Survey.Type type = Survey.Type.valueOf(variable.type().name());
                columns.add(new Survey.Column(
                        variable.name(),
                        type,
                        variable.dateOrder(),
                        told.hasMissing(),
                        told.moments(),
                        told.commonCategories()));
            } else if (column.role().equals("dropped")
                    && !column.type().equals("unread")
                    && !column.name().isEmpty()) {
                boolean empty = column.type().equals("empty");
                Survey.Type type = empty ? Survey.Type.EMPTY : Survey.Type.UNUSABLE;
                columns.add(new Survey.Column(column.name(), type, null, empty, null, List.of()));
            }
        }
        return columns;
    }
}

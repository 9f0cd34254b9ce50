package dev.assay.site;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.dataset.Schema;
import dev.assay.dataset.reading.Slice;
import dev.assay.dataset.reading.Summary;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Makes a site's survey from its training rows. */
final class Surveyor {
    private Surveyor() {}

    static Survey.Kind kind(Schema schema) {
        return Survey.Kind.valueOf(schema.encoding().path("kind").asText().toUpperCase(Locale.ROOT));
    }

    static Survey survey(Slice slice, Splits splits) {
        Schema own = slice.schema();
        Survey.Kind kind = kind(own);
        List<ColumnTally> tallies =
                slice.features().stream().map(ColumnTally::new).toList();
        Tally values = new Tally();
        Tally target = new Tally();
        int[] training =
                Arrays.stream(splits.rows(SiteRows.Part.TRAIN)).sorted().toArray();
        double[] row = slice.newRow();
        for (int index : training) {
            slice.read(index, row);
            for (int i = 0; i < row.length - 1 && kind != Survey.Kind.PIXELS; i++) {
                if (kind == Survey.Kind.TABLE) {
                    tallies.get(i).add(row[i]);
                } else {
                    values.add(row[i]);
                }
            }
            target.add(row[row.length - 1]);
        }
        JsonNode channelsLast = own.encoding().get("channelsLast");
        return new Survey(
                Survey.VERSION,
                kind,
                training.length,
                splits.leftOutRows(),
                own.encoding().path("label").asText(),
                columns(slice, tallies),
                kind == Survey.Kind.TABLE ? List.of() : own.inputShape(),
                channelsLast == null ? null : channelsLast.asBoolean(),
                values.moments(),
                splits.classes(),
                own.classes().isEmpty() ? target.moments() : null);
    }

    private static List<Survey.Column> columns(Slice slice, List<ColumnTally> tallies) {
        Iterator<ColumnTally> features = tallies.iterator();
        List<Survey.Column> columns = new ArrayList<>();
        for (Summary.Column column : slice.columns()) {
            if (column.role().equals("feature")) {
                columns.add(features.next().column());
            } else if (column.role().equals("dropped")
                    && !column.type().equals("unread")
                    && !column.name().isEmpty()) {
                boolean empty = column.type().equals("empty");
                columns.add(new Survey.Column(
                        column.name(), empty ? Survey.Type.EMPTY : Survey.Type.UNUSABLE, null, empty, null, List.of()));
            }
        }
        return columns;
    }

    private static final class ColumnTally {
        private final Slice.Column column;
        private final Tally numbers = new Tally();
        private final int[] categories;
        private boolean hasMissing;

        ColumnTally(Slice.Column column) {
            this.column = column;
            this.categories = new int[column.categories().size()];
        }

        void add(double value) {
            if (Double.isNaN(value)) {
                hasMissing = true;
            } else if (column.type() == ColumnType.CATEGORY) {
                categories[(int) value]++;
            } else {
                numbers.add(value);
            }
        }

        Survey.Column column() {
            // Sorted, since the order in which they were met would tell what the first rows hold.
            List<String> common = IntStream.range(0, categories.length)
                    .filter(index -> categories[index] >= Survey.CROWD)
                    .mapToObj(column.categories()::get)
                    .sorted()
                    .toList();
            return new Survey.Column(
                    column.name(),
                    Survey.Type.valueOf(column.type().name()),
                    column.dateOrder(),
                    hasMissing,
                    numbers.moments(),
                    common);
        }
    }
}

package dev.assay.dataset.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.assay.crypto.Sha256;
import dev.assay.dataset.Schema;
import dev.assay.dataset.Schema.Storage;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.encoding.Feature;
import dev.assay.dataset.encoding.ValueStatistics;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.Place;
import dev.assay.executor.Records;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import dev.assay.workflow.spec.ReadingOptions.DateOrder;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A dataset that is parsed but not encoded. A stored row is its values, as bytes for pixels, integers for tokens and
 * otherwise doubles, and then its labels: class indices as integers, or a double for regression. For one thread at a time.
 *
 * @param draft lacks all that is fitted to the rows; a table's shape is its number of variables
 * @param columns all of a table's, with those that are not learnt from
 * @param windowIds for {@link Windows}, which store no labels: a stored token's index in the vocabulary
 * @param records for rows that refer to a record in place of values
 * @param ownTestRows how many of the last rows are the dataset's own test split
 * @param labels where they come from
 */
public record ParsedRows(
        RowFile file,
        Schema draft,
        List<Variable> variables,
        List<ColumnSummary> columns,
        @Nullable IntUnaryOperator windowIds,
        @Nullable StoredRecords records,
        BitSet heldOut,
        int ownTestRows,
        Place labels,
        List<String> notes)
        implements AutoCloseable {
    /**
     * A stored column of a table, in which NaN is a missing value.
     *
     * @param categories what the values stand for, by index, in a column of categories
     */
    public record Variable(
            String name,
            Place place,
            ColumnType type,
            @Nullable DateOrder dateOrder,
            List<String> categories) {}

    /** Of each variable, of all values of an array, and of a regression's label. */
    public record Statistics<T extends ValueStatistics>(List<T> variables, T values, T label) {}

    /** Sums up some of the rows, in their order. */
    public <T extends ValueStatistics> Statistics<T> statistics(IntPredicate rows, Function<List<String>, T> start) {
        List<T> columns =
                variables.stream().map(Variable::categories).map(start).toList();
        Statistics<T> sums = new Statistics<>(columns, start.apply(List.of()), start.apply(List.of()));
        int doubles = draft.storage() == Storage.FLOAT ? draft.inputValues() : 0;
        file.forEach((row, index) -> {
            if (rows.test(index)) {
                for (int i = 0; i < doubles; i++) {
                    (columns.isEmpty() ? sums.values : columns.get(i)).add(row.getDouble());
                }
                if (draft.predictsQuantity()) {
                    sums.label.add(row.getDouble(row.limit() - Double.BYTES));
                }
            }
        });
        return sums;
    }

    /** The schema whose encoding is fitted to the training rows. */
    public Schema fit() {
        Statistics<ValueStatistics> sums = statistics(row -> !heldOut.get(row), ValueStatistics::new);
        ObjectNode encoding = draft.encoding().deepCopy();
        List<Integer> shape = draft.inputShape();
        if (!variables.isEmpty()) {
            shape = Encoding.putColumns(
                    Streams.zip(variables.stream(), sums.variables.stream(), ParsedRows::feature)
                            .toList(),
                    encoding,
                    labels);
        } else if (records != null) {
            shape = List.of(records.meanBytes(row -> !heldOut.get(row)));
        } else if (Encoding.of(draft).kind() == Encoding.Kind.ARRAY) {
            sums.values.scaling().write(encoding);
        }
        if (draft.predictsQuantity()) {
            sums.label.scaling().write(encoding.putObject("target"));
        }
        return new Schema(shape, draft.storage(), draft.tokens(), draft.labelShape(), draft.classes(), encoding);
    }

    /** Hashes the values and what gives them their meaning. Column names are a matter of how a table was saved. */
    public Sha256 sha256(Schema fitted) {
        MessageDigest values = Sha256.newDigest();
        file.forEach((row, index) -> {
            if (records == null) {
                values.update(row);
            } else {
                records.hash(row, values);
            }
        });
        List<String> meaning = new ArrayList<>();
        if (draft.records() == Records.UNLABELLED) {
            meaning.add("unlabelled");
        }
        if (!draft.labelShape().isEmpty()) {
            meaning.add(windowIds == null ? "each position" : "next token");
        }
        for (int i = 0; i < variables.size(); i++) {
            Variable variable = variables.get(i);
            if (variable.type != ColumnType.NUMBER) {
                meaning.add(i + " " + variable.type + " " + variable.categories.size());
                variable.categories.forEach(category -> meaning.add(Names.look(category)));
            }
        }
        String shape = Joiner.on('x').join(fitted.inputShape());
        List<Object> lines = Lists.newArrayList(Sha256.finish(values).hex(), draft.storage(), shape, ownTestRows);
        lines.addAll(draft.classes());
        if (!meaning.isEmpty()) {
            // No class has an empty name, so this line ends them.
            lines.add("");
            lines.addAll(meaning);
        }
        return Sha256.of(Joiner.on('\n').join(lines).getBytes(UTF_8));
    }

    @Override
    public void close() {
        file.close();
    }

    private static Feature feature(Variable variable, ValueStatistics sums) {
        List<String> categories =
                sums.categories(1).sorted(comparing(Names::look)).toList();
        return new Feature(
                variable.name, variable.type, variable.dateOrder, sums.scaling(), categories, sums.hasMissing());
    }
}

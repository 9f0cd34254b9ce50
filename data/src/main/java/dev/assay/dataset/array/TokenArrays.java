package dev.assay.dataset.array;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.Schema;
import dev.assay.dataset.Schema.Storage;
import dev.assay.dataset.array.ArrayFile.Pair;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.rows.ParsedRows;
import dev.assay.dataset.rows.RowCollector;
import dev.assay.dataset.rows.RowFile;
import dev.assay.dataset.rows.Target;
import dev.assay.dataset.rows.Windows;
import dev.assay.workflow.spec.ReadingOptions;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** NumPy arrays of token ids. Without labels, each token's label is the next one. */
final class TokenArrays {
    private final List<Pair> splits;
    private final RowCollector rows;
    private final ReadingOptions options;
    private final Place place;
    private final ArrayHeader first;
    private int largestToken;
    private int largestLabel;

    TokenArrays(List<Pair> splits, RowCollector rows) {
        rows.requireWhole();
        this.splits = splits;
        this.rows = rows;
        options = rows.source().options();
        place = splits.get(0).inputs().place();
        first = splits.get(0).inputs().header();
    }

    ParsedRows read() {
        ArrayFile labels = splits.get(0).labels();
        boolean sequence = first.shape().size() == 1;
        if (first.shape().size() > 2 || (labels == null ? !sequence && first.rowValues() < 2 : sequence)) {
            throw place.refuse(
                    "it has the shape " + first.shape() + (labels == null ? "" : " and labels"),
                    "Save tokens as one sequence without labels, or as rows of equal length.");
        }
        rows.noteIgnored(
                "these tokens", "inputs tokens vocabulary" + (labels != null ? " label" : sequence ? " context" : ""));
        if (labels == null) {
            return nextTokens(sequence ? options.context() : Integer.valueOf(first.rowValues() - 1));
        }
        ArrayRows arrays = new ArrayRows(splits, rows);
        if (labels.header().shape().equals(first.shape()) && first.rowValues() > 1) {
            return labelledPositions(arrays);
        }
        Target target = arrays.target();
        arrays.store(
                target,
                first.rowValues() * Integer.BYTES,
                (values, origin, row) -> Arrays.stream(values).forEach(value -> row.putInt(token(value, origin))));
        return rows.finish(schema(List.of(), target.classes()), target.place());
    }

    private ParsedRows nextTokens(@Nullable Integer context) {
        rows.requireClassification(place, "tokens without an array of labels");
        Windows windows = new Windows(rows, context, place);
        for (Pair split : splits) {
            int before = rows.count();
            if (before > 0) {
                rows.startTestSplit();
            }
            requireTrainingShape(split.inputs());
            try (ArrayReader reader = new ArrayReader(split.inputs())) {
                while (reader.hasNext()) {
                    for (double value : reader.next()) {
                        windows.add(token(value, reader));
                    }
                }
            }
            windows.end();
            if (rows.count() == before) {
                throw split.inputs().place().refuse("it is too short to fill a row", "Use a smaller data.context.");
            }
        }
        return windows.finish(Names.numbered(vocabulary()), IntUnaryOperator.identity(), encoding());
    }

    private ParsedRows labelledPositions(ArrayRows arrays) {
        rows.requireClassification(place, "a sequence with a label at each position");
        splits.forEach(split -> requireTrainingShape(split.labelsOrInputs()));
        ByteBuffer row = RowFile.buffer(2 * first.rowValues() * Integer.BYTES);
        arrays.forEachRow((inputs, labels) -> {
            row.clear();
            Arrays.stream(inputs.next()).forEach(value -> row.putInt(token(value, inputs)));
            for (double label : labels.next()) {
                largestLabel = Math.max(largestLabel, index(label, ReadingOptions.LARGEST_VOCABULARY, labels));
                row.putInt((int) label);
            }
            return row.flip();
        });
        if (largestLabel == 0) {
            throw place.refuse("there is only one class: every label is 0", "Add rows with other labels.");
        }
        return rows.finish(schema(first.rowShape(), Names.numbered(largestLabel + 1)), place);
    }

    private void requireTrainingShape(ArrayFile array) {
        if (!array.header().rowShape().equals(first.rowShape())) {
            throw ArrayRows.misshapen(array, first);
        }
    }

    private int token(double value, ArrayReader origin) {
        int token = index(value, requireNonNullElse(options.vocabulary(), ReadingOptions.LARGEST_VOCABULARY), origin);
        largestToken = Math.max(largestToken, token);
        return token;
    }

    private static int index(double value, int count, ArrayReader origin) {
        if (value < 0 || value >= count || value != Math.rint(value)) {
            String cause = "the value " + value + " is not a whole number from 0 to " + (count - 1);
            throw origin.place().refuse(cause, "Correct it, or check data.tokens and data.vocabulary.");
        }
        return (int) value;
    }

    private int vocabulary() {
        return requireNonNullElse(options.vocabulary(), largestToken + 1);
    }

    private ObjectNode encoding() {
        return Encoding.start(Encoding.Kind.TOKENS).put("tokens", vocabulary());
    }

    private Schema schema(List<Integer> labelShape, List<String> classes) {
        return new Schema(first.rowShape(), Storage.TOKEN, vocabulary(), labelShape, classes, encoding());
    }
}

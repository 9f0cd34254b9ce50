package dev.assay.dataset.reading;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.Schema;
import dev.assay.dataset.encoding.EncodingDocument;
import dev.assay.workflow.spec.ReadingOptions;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** NumPy arrays of token ids. Without labels, each token's label is the next one. */
final class TokenArrays {
    private final List<ArraySplits.Pair> splits;
    private final Reading reading;
    private final Place place;
    private final ArrayHeader first;
    private final int limit;
    private int largestToken;

    TokenArrays(List<ArraySplits.Pair> splits, Reading reading) {
        this.splits = splits;
        this.reading = reading;
        place = splits.get(0).inputs().place();
        first = ArrayReader.header(splits.get(0).inputs());
        limit = Objects.requireNonNullElse(reading.options().vocabulary(), ReadingOptions.LARGEST_VOCABULARY);
    }

    StoredDataset read() {
        ArrayFile labels = splits.get(0).labels();
        boolean sequence = first.shape().size() == 1;
        if (first.shape().size() > 2 || (labels == null ? !sequence && first.rowValues() < 2 : sequence)) {
            throw place.refuse(
                    "it has the shape " + first.shape() + (labels == null ? "" : " and labels"),
                    "Save tokens as one sequence without labels, or as rows of equal length.");
        }
        reading.noteIgnored(
                "these tokens",
                "inputs",
                "tokens",
                "vocabulary",
                labels != null ? "label" : "",
                sequence ? "context" : "");
        if (labels == null) {
            return nextTokens(sequence ? Windows.context(reading) : first.rowValues() - 1);
        }
        return ArrayReader.header(labels).shape().equals(first.shape()) && first.rowValues() > 1
                ? labelledPositions()
                : labelledRows();
    }

    private StoredDataset nextTokens(int context) {
        reading.requireClassification(place, "tokens without an array of labels");
        Windows windows = new Windows(reading, context, place);
        int trainingRows = 0;
        for (ArraySplits.Pair split : splits) {
            trainingRows = reading.rows().rows();
            try (ArrayReader reader = open(split.inputs())) {
                for (long left = reader.header().values(); left > 0; left--) {
                    windows.add(token(reader.next(), reader));
                }
            }
            windows.end();
            if (reading.rows().rows() == trainingRows) {
                throw split.inputs().place().refuse("it is too short to fill a row", "Use a smaller data.context.");
            }
        }
        int rows = reading.rows().rows();
        HoldOut holdOut = splits.size() > 1 ? HoldOut.from(trainingRows, rows) : HoldOut.draw(rows, place);
        return windows.dataset(numbered(vocabulary()), IntUnaryOperator.identity(), holdOut, encoding());
    }

    private StoredDataset labelledRows() {
        ArrayRows rows = new ArrayRows(splits, reading);
        int bytes = first.rowValues() * Integer.BYTES;
        Target target = rows.target();
        HoldOut holdOut = rows.store(
                target,
                bytes,
                (values, origin, row) -> Arrays.stream(values).forEach(value -> row.putInt(token(value, origin))));
        ObjectNode encoding = encoding();
        StoredDataset.Packing label = target.fit(reading.rows(), holdOut, encoding);
        Schema schema =
                new Schema(first.rowShape(), Schema.Storage.TOKEN, vocabulary(), List.of(), target.classes(), encoding);
        return StoredDataset.of(
                reading,
                schema,
                holdOut,
                List.of(),
                (stored, packed) -> label.pack(stored, packed.put(stored.slice(0, bytes))));
    }

    private StoredDataset labelledPositions() {
        reading.requireClassification(place, "a sequence with a label at each position");
        Limits.requireEnoughRows(first.rows(), place);
        int classes = splits.stream().mapToInt(this::copyPositions).max().orElseThrow() + 1;
        if (classes < 2) {
            throw place.refuse("there is only one class: every label is 0", "Add rows with other labels.");
        }
        int rows = reading.rows().rows();
        HoldOut holdOut = splits.size() > 1 ? HoldOut.from((int) first.rows(), rows) : HoldOut.draw(rows, place);
        Schema schema = new Schema(
                first.rowShape(), Schema.Storage.TOKEN, vocabulary(), first.rowShape(), numbered(classes), encoding());
        return StoredDataset.of(reading, schema, holdOut, List.of("each position"), StoredDataset.Packing.AS_STORED);
    }

    /** Returns the largest label. */
    private int copyPositions(ArraySplits.Pair split) {
        int width = first.rowValues();
        ByteBuffer row = RowFile.buffer(2 * width * Integer.BYTES);
        int largest = 0;
        try (ArrayReader inputs = open(split.inputs());
                ArrayReader labels = open(Objects.requireNonNull(split.labels()))) {
            if (labels.header().rows() != inputs.header().rows()) {
                throw split.inputs()
                        .place()
                        .refuse("its labels have another number of rows", "Give each token one label.");
            }
            long total = reading.rows().rows() + inputs.header().rows();
            Limits.requireRowsFit(total, place);
            while (reading.rows().rows() < total) {
                for (int i = 0; i < width; i++) {
                    int label = index(labels.next(), ReadingOptions.LARGEST_VOCABULARY, labels);
                    largest = Math.max(largest, label);
                    row.putInt(i * Integer.BYTES, token(inputs.next(), inputs))
                            .putInt((width + i) * Integer.BYTES, label);
                }
                reading.append(row, total);
            }
        }
        return largest;
    }

    private ArrayReader open(ArrayFile array) {
        if (!ArrayReader.header(array).rowShape().equals(first.rowShape())) {
            throw array.place()
                    .refuse(
                            "its rows differ in shape from the training rows, whose shape is " + first.rowShape(),
                            "Use the arrays of one dataset.");
        }
        return ArrayReader.open(array);
    }

    private int token(double value, ArrayReader origin) {
        int token = index(value, limit, origin);
        largestToken = Math.max(largestToken, token);
        return token;
    }

    private static int index(double value, int count, ArrayReader origin) {
        if (value < 0 || value >= count || value != Math.rint(value)) {
            throw origin.place()
                    .refuse(
                            "the value " + value + " is not a whole number from 0 to " + (count - 1),
                            "Correct it, or check data.tokens and data.vocabulary.");
        }
        return (int) value;
    }

    private int vocabulary() {
        return Objects.requireNonNullElse(reading.options().vocabulary(), largestToken + 1);
    }

    private ObjectNode encoding() {
        return EncodingDocument.start("tokens").put("tokens", vocabulary());
    }

    private static List<String> numbered(int count) {
        return IntStream.range(0, count).mapToObj(Integer::toString).toList();
    }
}

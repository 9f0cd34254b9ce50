package dev.assay.dataset.reading;

import dev.assay.crypto.Sha256;
import dev.assay.dataset.Schema;
import dev.assay.workflow.spec.ReadingOptions;
import dev.assay.workflow.spec.ReadingOptions.Task;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What was understood of a dataset. Its texts are the user's, and may hold any character.
 *
 * @param rows of every split
 * @param features the input values of a row, before any encoding
 * @param sha256 of the parsed values
 * @param inputShape of a row as the model gets it
 * @param columns a table's columns, in the file's order
 * @param balance how many labels each class has; empty for regression
 */
public record Summary(
        int rows,
        int features,
        List<String> classes,
        Sha256 sha256,
        String task,
        int trainingRows,
        int testRows,
        List<Integer> inputShape,
        List<Column> columns,
        Map<String, Long> balance,
        List<String> notes) {
    /**
     * One column of a table.
     *
     * @param type number, category, date, identifier, text or empty; a column that the user left out is unread
     * @param role feature, label or dropped
     */
    public record Column(String name, String type, String role, long missing) {}

    static Summary of(StoredDataset dataset) {
        Schema schema = dataset.schema();
        boolean regression = schema.classes().isEmpty();
        long features = dataset.columns().stream()
                .filter(column -> column.role().equals("feature"))
                .count();
        return new Summary(
                dataset.train().rows() + dataset.test().rows(),
                dataset.columns().isEmpty() ? schema.inputValues() : (int) features,
                schema.classes(),
                dataset.sha256(),
                ReadingOptions.word(regression ? Task.REGRESSION : Task.CLASSIFICATION),
                dataset.train().rows(),
                dataset.test().rows(),
                schema.inputShape(),
                dataset.columns(),
                regression ? Map.of() : balance(dataset),
                dataset.notes());
    }

    private static Map<String, Long> balance(StoredDataset dataset) {
        Schema schema = dataset.schema();
        long[] counts = new long[schema.classes().size()];
        ByteBuffer packed = RowFile.buffer(schema.rowBytes());
        int labels = schema.labelValues();
        dataset.file().forEach((stored, index) -> {
            dataset.packing().pack(stored, packed.clear());
            for (int label = 1; label <= labels; label++) {
                counts[packed.getInt(packed.capacity() - label * Integer.BYTES)]++;
            }
        });
        Map<String, Long> balance = new LinkedHashMap<>();
        for (int index = 0; index < counts.length; index++) {
            balance.put(schema.classes().get(index), counts[index]);
        }
        return balance;
    }
}

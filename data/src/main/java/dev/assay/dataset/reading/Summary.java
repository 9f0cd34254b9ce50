package dev.assay.dataset.reading;

import dev.assay.crypto.Sha256;
import dev.assay.dataset.Dataset;
import dev.assay.dataset.Schema;
import dev.assay.dataset.rows.ColumnSummary;
import dev.assay.dataset.rows.ParsedRows;
import dev.assay.dataset.rows.RowEncoder;
import dev.assay.executor.Records;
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
 * @param features the input values of a row, before any encoding, or the fields of a record
 * @param sha256 of the parsed values
 * @param task classification, regression or, for records without a label, unlabelled
 * @param inputShape of a row as the model gets it; for records, their mean length in bytes
 * @param columns a table's columns, in the file's order
 * @param records whether the rows are records, whose features are their fields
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
        List<ColumnSummary> columns,
        Map<String, Long> balance,
        List<String> notes,
        boolean records) {
    static Summary of(Dataset dataset, ParsedRows rows) {
        Schema schema = dataset.schema();
        long features = schema.records() == null
                ? rows.draft().inputValues()
                : rows.columns().stream()
                        .filter(field -> field.role().equals("feature"))
                        .count();
        Task task = schema.predictsQuantity() ? Task.REGRESSION : Task.CLASSIFICATION;
        return new Summary(
                rows.file().rows(),
                (int) features,
                schema.classes(),
                dataset.sha256(),
                ReadingOptions.word(schema.records() == Records.UNLABELLED ? Records.UNLABELLED : task),
                dataset.train().rows(),
                dataset.test().rows(),
                schema.inputShape(),
                rows.columns(),
                schema.classes().isEmpty() ? Map.of() : balance(rows, schema),
                dataset.notes(),
                schema.records() != null);
    }

    private static Map<String, Long> balance(ParsedRows rows, Schema schema) {
        long[] counts = new long[schema.classes().size()];
        RowEncoder encoder = new RowEncoder(rows, schema);
        int firstLabel = schema.rowBytes() - schema.labelValues() * Integer.BYTES;
        rows.file().forEach((stored, index) -> {
            ByteBuffer labels = schema.records() == null
                    ? encoder.pack(stored).position(firstLabel)
                    : stored.position(stored.limit() - Integer.BYTES);
            while (labels.hasRemaining()) {
                counts[labels.getInt()]++;
            }
        });
        Map<String, Long> balance = new LinkedHashMap<>();
        schema.classes().forEach(name -> balance.put(name, counts[balance.size()]));
        return balance;
    }
}

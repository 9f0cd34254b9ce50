package dev.assay.dataset.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.dataset.BatchBuilder;
import dev.assay.dataset.Dataset;
import dev.assay.executor.Batch;
import dev.assay.executor.Records;
import dev.assay.executor.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes records, and reads them back as texts. */
public final class RecordSamples {
    private RecordSamples() {}

    /** JSON lines, from rows with single quotes. */
    public static byte[] lines(int rows, IntFunction<String> row) {
        return IntStream.range(0, rows)
                .mapToObj(row)
                .collect(Collectors.joining("\n", "", "\n"))
                .replace('\'', '"')
                .getBytes(UTF_8);
    }

    /** Reviews in two moods, of which every fourth is bad. */
    public static byte[] reviews(int rows) {
        return lines(rows, row -> "{'text': 'review " + row + "', 'mood': '" + (row % 4 == 0 ? "bad" : "good") + "'}");
    }

    static Path parquet(Path file, String query) throws SQLException, IOException {
        Files.createDirectories(file.getParent());
        Properties offline = new Properties();
        offline.setProperty("autoinstall_known_extensions", "false");
        try (Connection database = DriverManager.getConnection("jdbc:duckdb:", offline);
                Statement statement = database.createStatement()) {
            statement.execute("COPY (" + query + ") TO '" + file + "' (FORMAT parquet)");
        }
        return file;
    }

    public static List<String> texts(Tensor inputs) {
        return Records.unpack(inputs).stream()
                .map(row -> new String(row, UTF_8).replace('"', '\''))
                .toList();
    }

    static List<Batch> batches(Dataset dataset, Dataset.Split split, int rows) {
        List<Batch> batches = new ArrayList<>();
        BatchBuilder.inOrder(dataset, split, dataset.schema().modelSpec(Map.of(), null), rows)
                .forEachRemaining(batches::add);
        return batches;
    }

    static List<String> texts(Dataset dataset, Dataset.Split split) {
        return batches(dataset, split, 7).stream()
                .flatMap(batch -> texts(batch.inputs()).stream())
                .toList();
    }
}

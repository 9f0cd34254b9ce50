package dev.assay.dataset.records;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.rows.Source;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.ObjLongConsumer;
import java.util.regex.Pattern;

/** A Parquet file, read by DuckDB, whose native library is loaded with the first connection. Rows count from 1. */
record ParquetFile(Path path, FieldChoice choice) implements RecordFile {
    /** Otherwise a folder named like {@code year=2024} would add a column. */
    private static final String TABLE = "read_parquet(?, hive_partitioning = false)";

    private static final Pattern BINARY = Pattern.compile("\\bBLOB\\b");

    static boolean isNamed(Path file) {
        return Source.lowerCaseName(file).endsWith(".parquet");
    }

    @Override
    public void forEach(ObjLongConsumer<ObjectNode> visitor) {
        try (Connection database = connect()) {
            long stated = statedRows(database);
            long number = 0;
            try (PreparedStatement query = prepare(database, "SELECT " + rowAsJson(database) + " FROM " + TABLE);
                    ResultSet rows = query.executeQuery()) {
                while (rows.next()) {
                    number++;
                    visitor.accept(parse(rows.getString(1), number), number);
                }
            }
            // When it streams, the driver takes a failure for the end of the rows.
            if (number != stated) {
                throw Place.of(path)
                        .refuse(
                                "the Parquet data is damaged: only " + number + " of its " + stated
                                        + " rows can be read",
                                "Download or export it again.");
            }
        } catch (SQLException e) {
            throw Place.of(path)
                    .refuse(
                            "it cannot be read as Parquet",
                            "Download or export it again. If it is a Git LFS pointer, run git lfs pull.",
                            e);
        }
    }

    @Override
    public Place place(long number) {
        return Place.of(path).row(number);
    }

    private long statedRows(Connection database) throws SQLException {
        try (PreparedStatement query = prepare(database, "SELECT num_rows FROM parquet_file_metadata(?)");
                ResultSet footer = query.executeQuery()) {
            return footer.next() ? footer.getLong(1) : 0;
        }
    }

    private ObjectNode parse(String json, long number) {
        if (json.length() > WRITTEN_BYTES) {
            throw RecordJson.tooLong(place(number));
        }
        try {
            return (ObjectNode) RecordJson.MAPPER.readTree(json);
        } catch (JsonProcessingException e) {
            throw RecordJson.malformed(place(number), e);
        }
    }

    /** A column that is left out is not read, and comes as null. */
    private String rowAsJson(Connection database) throws SQLException {
        List<String> fields = new ArrayList<>();
        try (PreparedStatement query = prepare(database, "DESCRIBE SELECT * FROM " + TABLE);
                ResultSet columns = query.executeQuery()) {
            while (columns.next()) {
                String name = columns.getString("column_name");
                boolean used = choice.keeps(name) || name.equals(choice.label());
                if (used && BINARY.matcher(columns.getString("column_type")).find()) {
                    throw Place.of(path)
                            .refuse(
                                    "the field " + Excerpt.of(name)
                                            + " holds bytes, such as an image's, which a record cannot",
                                    "Leave it out with data.drop, or save it as text.");
                }
                fields.add(quoted(name, "'") + ", " + (used ? quoted(name, "\"") : "NULL"));
            }
        }
        return "json_object(" + String.join(", ", fields) + ")::VARCHAR";
    }

    /** DuckDB takes the name as a pattern, in which brackets make a character stand for itself. */
    private PreparedStatement prepare(Connection database, String sql) throws SQLException {
        PreparedStatement query = database.prepareStatement(sql);
        query.setString(1, path.toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]"));
        return query;
    }

    private static String quoted(String text, String quote) {
        return quote + text.replace(quote, quote + quote) + quote;
    }

    /** It fetches nothing, leaves no rows on the disk, and writes times alike on every machine. */
    private static Connection connect() {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("temp_directory", "");
        settings.setProperty("threads", "1");
        settings.setProperty("jdbc_stream_results", "true");
        try {
            Connection database = DriverManager.getConnection("jdbc:duckdb:", settings);
            try (PreparedStatement zone = database.prepareStatement("SET TimeZone = 'UTC'")) {
                zone.execute();
            }
            return database;
        } catch (SQLException | LinkageError e) {
            throw new InvalidDataException(
                    "Parquet cannot be read on this machine, since DuckDB did not start (" + e
                            + "). Save the data as JSONL.",
                    e);
        }
    }
}

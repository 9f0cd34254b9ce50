package dev.assay.dataset.reading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.crypto.Sha256;
import dev.assay.dataset.BatchBuilder;
import dev.assay.dataset.Chunk;
import dev.assay.dataset.Dataset;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.RowProgress;
import dev.assay.dataset.Schema;
import dev.assay.dataset.rows.RowFile;
import dev.assay.executor.Batch;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.DataSpec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** Makes small datasets in a folder, and reads them. */
public record Samples(Path folder) {
    public static final Path PENGUINS = Path.of("../examples/penguins/penguins.csv");

    /** All that a dataset holds, with its packed rows in hexadecimal. */
    public record Read(Schema schema, Sha256 sha256, List<String> notes, List<String> train, List<String> test) {
        public Stream<String> rows() {
            return Stream.concat(train.stream(), test.stream());
        }
    }

    /** Thirty rows in three classes; the second line is {@code 0.5,-7,café}. */
    public static String table() {
        List<String> kinds = List.of("café", "tea", "water");
        return table("width,depth,kind", 30, row -> row + ".5," + (row * row - 7) + "," + kinds.get(row % 3));
    }

    public static String table(String header, int rows, IntFunction<String> row) {
        return IntStream.range(0, rows).mapToObj(row).collect(Collectors.joining("\n", header + "\n", "\n"));
    }

    /** An IDX file whose header claims the sizes, whatever follows it. */
    public static byte[] idx(byte[] values, int... sizes) {
        ByteBuffer file = ByteBuffer.allocate(4 + 4 * sizes.length + values.length);
        file.putInt(0x0800 + sizes.length);
        Arrays.stream(sizes).forEach(file::putInt);
        return file.put(values).array();
    }

    /** Images of 2 x 3 pixels, whose bytes count upwards. */
    public static byte[] images(int count) {
        return idx(bytes(count * 6, index -> index), count, 2, 3);
    }

    public static byte[] labels(int count, IntUnaryOperator label) {
        return idx(bytes(count, label), count);
    }

    public static byte[] bytes(int count, IntUnaryOperator value) {
        byte[] bytes = new byte[count];
        for (int i = 0; i < count; i++) {
            bytes[i] = (byte) value.applyAsInt(i);
        }
        return bytes;
    }

    public static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    public static byte[] gzip(byte[] plain) {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream stream = new GZIPOutputStream(compressed)) {
            stream.write(plain);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return compressed.toByteArray();
    }

    public static ByteBuffer unpack(String row) {
        return ByteBuffer.wrap(HexFormat.of().parseHex(row)).order(ByteOrder.LITTLE_ENDIAN);
    }

    public static int classOf(String row) {
        return RowFile.label(unpack(row));
    }

    public Path scratch() {
        return folder.resolve("scratch");
    }

    public Path write(String name, byte[] content) {
        try {
            Files.createDirectories(folder.resolve(name).getParent());
            return Files.write(folder.resolve(name), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Path write(String table) {
        return write("table.csv", utf8(table));
    }

    public Read read(String table) {
        return read(write(table), null);
    }

    /** A data section from the inside of a JSON object, with single quotes. */
    public static DataSpec options(String keys) {
        String json = "{'path': 'unused'" + (keys.isEmpty() ? "" : ", " + keys) + "}";
        return DataSpec.parse(Json.parse(utf8(json.replace('\'', '"')), JsonNode.class));
    }

    /** The training rows, then the held-out ones, as an executor gets them. */
    public static Batch batch(Read read) {
        byte kind =
                switch (read.schema().storage()) {
                    case PIXEL -> 'p';
                    case FLOAT -> 'f';
                    case TOKEN -> 't';
                    case RECORD -> throw new IllegalArgumentException("records are read with BatchBuilder.inOrder");
                };
        Chunk chunk = new Chunk(HexFormat.of()
                .parseHex("01" + HexFormat.of().toHexDigits(kind) + read.rows().collect(Collectors.joining())));
        return new BatchBuilder(read.schema().modelSpec(Map.of(), null))
                .slice(chunk, 0, (int) read.rows().count());
    }

    public Summary inspect(Path path, String keys) {
        return DatasetReader.inspect(path, options(keys), scratch(), RowProgress.UNSEEN);
    }

    public Read readWith(Path path, String keys) {
        return read(options(keys), path);
    }

    public String refusalWith(Path path, String keys) {
        InvalidDataException refusal = catchThrowableOfType(InvalidDataException.class, () -> readWith(path, keys));
        assertThat(refusal).as("the refusal").isNotNull();
        return refusal.getMessage();
    }

    public Read read(Path path, String label) {
        return read(new DataSpec("", label, null), path);
    }

    private Read read(DataSpec data, Path path) {
        try (Dataset dataset = DatasetReader.read(path, data, scratch())) {
            Schema schema = dataset.schema();
            return new Read(
                    schema,
                    dataset.sha256(),
                    dataset.notes(),
                    rows(dataset.train(), schema),
                    rows(dataset.test(), schema));
        }
    }

    public String refusal(String table) {
        return refusal(write(table), null);
    }

    public String refusal(Path path, String label) {
        InvalidDataException refusal = catchThrowableOfType(InvalidDataException.class, () -> read(path, label));
        assertThat(refusal).as("the refusal").isNotNull();
        return refusal.getMessage();
    }

    /** The buffer is big-endian and not at its start, as a caller's may be. */
    private static List<String> rows(Dataset.Split split, Schema schema) {
        List<String> rows = new ArrayList<>();
        for (int i = 0; i < split.rows(); i++) {
            ByteBuffer target =
                    ByteBuffer.allocate(1 + split.rowBytes(i, schema)).position(1);
            split.copyRow(i, target);
            assertThat(target.remaining()).isZero();
            rows.add(HexFormat.of().formatHex(target.array(), 1, target.capacity()));
        }
        return rows;
    }
}

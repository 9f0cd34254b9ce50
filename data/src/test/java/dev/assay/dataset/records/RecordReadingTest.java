package dev.assay.dataset.records;

import static dev.assay.dataset.reading.Samples.gzip;
import static dev.assay.dataset.reading.Samples.utf8;
import static dev.assay.dataset.records.RecordSamples.lines;
import static dev.assay.dataset.records.RecordSamples.parquet;
import static dev.assay.dataset.records.RecordSamples.reviews;
import static dev.assay.dataset.records.RecordSamples.texts;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.dataset.Dataset;
import dev.assay.dataset.Schema;
import dev.assay.dataset.reading.DatasetReader;
import dev.assay.dataset.reading.Samples;
import dev.assay.dataset.reading.Summary;
import dev.assay.dataset.rows.ColumnSummary;
import dev.assay.executor.Records;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.ReadingOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordReadingTest {
    private static final String MOOD = "'label': 'mood'";

    @TempDir
    Path folder;

    private Samples samples;

    @BeforeEach
    void makeSamples() {
        samples = new Samples(folder);
    }

    @Test
    void theSameRowsHaveOneHashHoweverTheyAreSaved() throws Exception {
        byte[] plain =
                lines(20, row -> "{'text': ' café 😀, " + row + "\\nmore ', 'note': ' n ', 'mood': '" + row % 2 + "'}");
        String text = new String(plain, UTF_8);
        String table =
                Samples.table("\ufeff\"mood\",text,note", 20, row -> row % 2 + ",\" café 😀, " + row + "\nmore \", n ");
        List<Path> files = List.of(
                samples.write("a.ndjson.gz", gzip(plain)),
                samples.write("windows.JSONL", utf8("\ufeff" + text.replace("\n", "\r\n\r\n"))),
                samples.write("wide.jsonl", text.getBytes(UTF_16)),
                samples.write(
                        "lines.json",
                        utf8(text.replace("{", "{\"gone\": null, \"lost\": NaN, ")
                                .replace("é", "\\u00e9"))),
                samples.write("array.json", utf8("[" + text.strip().replace("\n", ",\n") + "]")),
                samples.write("a.csv", utf8(table)),
                parquet(
                        folder.resolve("year=1/a[1]*.parquet"),
                        "SELECT i % 2 AS mood, ' n ' AS note, ' café 😀, ' || i || chr(10) || 'more ' AS text FROM range(20) t(i)"));
        Samples.Read expected = samples.readWith(samples.write("a.jsonl", plain), MOOD);
        for (Path file : files) {
            Samples.Read read = samples.readWith(file, MOOD + ", 'format': 'records'");
            assertThat(read.train()).as("%s", file).isEqualTo(expected.train());
            assertThat(read.sha256()).as("%s", file).isEqualTo(expected.sha256());
        }
        assertThat(samples.readWith(samples.write("b.jsonl", utf8(text.replace("19", "91"))), MOOD)
                        .sha256())
                .isNotEqualTo(expected.sha256());
    }

    @Test
    void nestedFieldsKeepTheirOrderAndLoseTheirNulls() throws Exception {
        Path chat = parquet(
                folder.resolve("chat.parquet"),
                "SELECT 0.5::DOUBLE AS \"w\"\"'\", [{'role': 'user', 'content': 'q' || i, 'name': NULL::VARCHAR}] AS messages, TIMESTAMPTZ '2024-01-01 12:00:00+02' AS sent FROM range(10) t(i)");
        try (Dataset dataset = open(chat, "")) {
            assertThat(all(dataset))
                    .contains(
                            "{'messages':[{'role':'user','content':'q3'}],'sent':'2024-01-01 10:00:00+00','w\\''':0.5}");
            assertThat(dataset.train().place(0)).containsPattern("chat.parquet, row [123]$");
        }
    }

    @Test
    void aLabelIsNeverGuessed() {
        try (Dataset dataset =
                open(samples.write("a.jsonl", lines(10, row -> "{'text': 'a', 'label': " + row % 2 + "}")), "")) {
            Schema schema = dataset.schema();
            assertThat(schema.modelSpec(Map.of(), null).records()).isEqualTo(Records.UNLABELLED);
            assertThat(schema.classes()).isEmpty();
            assertThat(schema.inputShape()).containsExactly("{'label':0,'text':'a'}".length());
            assertThat(RecordSamples.batches(dataset, dataset.train(), 100)
                            .get(0)
                            .labels()
                            .toFloats())
                    .containsOnly(0);
            assertThat(Json.parse(Json.bytes(schema), Schema.class)).isEqualTo(schema);
            assertThat(Json.parse(Json.bytes(schema), JsonNode.class).fieldNames())
                    .toIterable()
                    .containsExactly("inputShape", "storage", "tokens", "labelShape", "classes", "encoding");
        }
    }

    @Test
    void aQuantityIsStandardised() {
        try (Dataset dataset = open(
                samples.write("a.jsonl", lines(50, row -> "{'n': " + row + ", 'y': " + row + ".5}")), "'label': 'y'")) {
            Schema schema = dataset.schema();
            float label = RecordSamples.batches(dataset, dataset.test(), 1)
                    .get(0)
                    .labels()
                    .toFloats()[0];
            assertThat(schema.records()).isEqualTo(Records.LABELLED);
            assertThat(texts(dataset, dataset.test()))
                    .startsWith("{'n':" + (int) (label * schema.targetScale() + schema.targetMean()) + "}");
        }
    }

    @Test
    void fieldsAreChosenAndRowsWithoutALabelAreLeftOut() {
        Path file = samples.write(
                "a.jsonl",
                lines(21, row -> "{'id': " + row + ", 'text': 't', 'mood': " + (row == 4 ? null : row % 2 == 0) + "}"));
        Summary summary = samples.inspect(file, MOOD + ", 'drop': ['id']");
        assertThat(summary.sha256())
                .isEqualTo(samples.inspect(file, MOOD + ", 'columns': ['text']").sha256());
        assertThat(summary.features()).isEqualTo(1);
        assertThat(summary.balance()).isEqualTo(Map.of("false", 10L, "true", 10L));
        assertThat(summary.columns())
                .containsExactly(
                        new ColumnSummary("id", "unread", "dropped", 0),
                        new ColumnSummary("mood", "boolean", "label", 1),
                        new ColumnSummary("text", "string", "feature", 0));
        assertThat(summary.notes()).anyMatch(note -> note.contains("a.jsonl, line 5"));
        assertThat(samples.inspect(file, "").task()).isEqualTo("unlabelled");
        assertThat(samples.refusalWith(file, "'label': 'Mood'")).contains("data.label", "'id', 'mood', 'text'");
        assertThat(samples.refusalWith(file, "'columns': ['txt']")).contains("data.columns", "'txt'");
        assertThat(samples.refusalWith(file, MOOD + ", 'drop': ['id', 'text']")).contains("no field is left");
    }

    @Test
    void atMostAThousandRowsAreHeldOutByClass() {
        assertThat(samples.inspect(samples.write("few.jsonl", reviews(100)), MOOD)
                        .testRows())
                .isEqualTo(20);
        Samples.Read read = samples.readWith(samples.write("many.jsonl", reviews(8000)), MOOD);
        assertThat(read.test())
                .hasSize(1000)
                .filteredOn(row -> Samples.classOf(row) == 0)
                .hasSize(250);
    }

    @Test
    void aFolderHasItsSplitsByName() throws Exception {
        Path second = parquet(
                folder.resolve("hub/data/train-00001-of-00002.parquet"), "SELECT 'b' || i AS text FROM range(6) t(i)");
        Path first = parquet(
                folder.resolve("hub/data/train-00000-of-00002.parquet"), "SELECT 'a' || i AS text FROM range(6) t(i)");
        Path test = samples.write("hub/test/part.jsonl", lines(2, row -> "{'text': 'test'}"));
        samples.write("hub/dataset_infos.json", utf8("{}"));
        samples.write("hub/.cache/train.jsonl", utf8("junk"));
        Path hub = folder.resolve("hub");
        assertThat(DatasetReader.files(hub)).containsExactly(first, second, test);

        Path validation = samples.write("hub/dev.jsonl", utf8("\n{\"text\": \"dev\"}"));
        assertThat(DatasetReader.files(hub)).containsExactly(first, second, validation);
        try (Dataset dataset = open(hub, "")) {
            assertThat(texts(dataset, dataset.train())).hasSize(12).isSorted();
            assertThat(texts(dataset, dataset.test())).containsExactly("{'text':'dev'}");
            assertThat(dataset.train().place(7)).endsWith("train-00001-of-00002.parquet, row 2");
            assertThat(dataset.test().place(0)).endsWith("dev.jsonl, line 2");
            assertThat(dataset.notes()).contains("Left out 'test/part.jsonl'.");
        }

        samples.write("hub/other/train.jsonl", reviews(10));
        assertThat(samples.refusalWith(hub, "")).contains("other/train.jsonl", "subsets");
    }

    @Test
    void tablesAreRecordsOnlyWhenAskedFor() {
        Path train =
                samples.write("set/train.csv", utf8(Samples.table("text", 12, row -> "\"one, two; " + row + "\"")));
        Path test = samples.write("set/test.tsv", utf8("text\nthree, four\n"));
        Path set = folder.resolve("set");
        assertThat(samples.refusalWith(set, "")).contains("data.format");
        assertThat(DatasetReader.files(set, Samples.options("'format': 'records'")))
                .containsExactly(train, test);
        try (Dataset dataset = open(set, "'format': 'records'")) {
            assertThat(all(dataset)).hasSize(13).contains("{'text':'one, two; 0'}", "{'text':'three, four'}");
        }
    }

    @Test
    void separatorsInTextDoNotSplitIt() {
        Path file = samples.write(
                Samples.table("prompt,completion", 12, row -> "ask" + row + (row == 3 ? ",a | 5 | b" : ",reply")));
        try (Dataset dataset = open(file, "'format': 'records'")) {
            assertThat(all(dataset)).contains("{'completion':'a | 5 | b','prompt':'ask3'}");
        }
    }

    @Test
    void aBadRowIsNamedByFileAndLine() {
        Map.of(
                        "{'text': 'cut",
                        "not valid JSON",
                        "{'text': 'a'",
                        "not valid JSON",
                        "oops",
                        "not valid JSON",
                        "{'a': 1, 'a': 2}",
                        "Duplicate",
                        "12",
                        "not an object",
                        "{'text': '\\ud83d', 'mood': 'a'}",
                        "surrogate",
                        "{'text': [Infinity], 'mood': 'a'}",
                        "Infinity",
                        "{'text': 'a', 'mood': ['a']}",
                        "a list",
                        "{'text': '" + "x".repeat(1 << 20) + "', 'mood': 'a'}",
                        "1 MiB",
                        "{'text': '" + "x".repeat(9 << 20),
                        "1 MiB")
                .forEach((bad, cause) -> {
                    Path file =
                            samples.write("bad.jsonl", lines(20, row -> row == 6 ? bad : "{'text': 'a', 'mood': 'a'}"));
                    assertThat(samples.refusalWith(file, MOOD)).contains("bad.jsonl, line 7:", cause);
                });
    }

    @Test
    void parquetThatIsDamagedOrHoldsBytesIsRefused() throws Exception {
        assertThat(samples.refusalWith(samples.write("a.parquet", utf8("PAR1 cut")), ""))
                .contains("a.parquet", "as Parquet");
        Path images = parquet(
                folder.resolve("b.parquet"), "SELECT {'bytes': 'x'::BLOB} AS image, 'a' AS text FROM range(10)");
        assertThat(samples.refusalWith(images, "")).contains("'image'", "data.drop");
        assertThat(samples.inspect(images, "'drop': ['image']").rows()).isEqualTo(10);
    }

    @Test
    void damageLateInParquetIsNotTakenForItsEnd() throws Exception {
        byte[] bytes = Files.readAllBytes(
                parquet(folder.resolve("a.parquet"), "SELECT md5(i::VARCHAR) AS text FROM range(200000) t(i)"));
        Arrays.fill(bytes, bytes.length / 2, bytes.length * 9 / 10, (byte) -1);
        assertThat(samples.refusalWith(samples.write("a.parquet", bytes), "")).contains("a.parquet", "export it again");
    }

    @Test
    void rowsToPredictOnLoseTheirLabelAndTheFieldsThatTrainingLeftOut() {
        Schema model = samples.readWith(samples.write("a.jsonl", reviews(20)), MOOD + ", 'columns': ['text']")
                .schema();
        assertThat(inputs(
                        samples.write(
                                "new.jsonl",
                                lines(2, row -> "{'id': 1, 'text': 'x'" + (row == 0 ? ", 'mood': 'good'}" : "}"))),
                        model))
                .containsExactly("[{'text':'x'}] 1", "[{'text':'x'}] null");
        assertThat(inputs(samples.write("mood,text\nbad, y\n"), model)).containsExactly("[{'text':' y'}] 0");
        assertThatThrownBy(() -> inputs(samples.write("other.jsonl", utf8("{\"body\": 1}")), model))
                .hasMessageContainingAll("line 1", "'text'");
    }

    @Test
    void aModelWithoutLabelsTakesLinesAsPrompts() {
        Schema model = samples.readWith(samples.write("a.jsonl", reviews(20)), "'columns': ['text']")
                .schema();
        assertThat(inputs(samples.write("ask.txt", utf8("\ufeffWhy, though?\r\n \r\nHow")), model))
                .containsExactly("[{'prompt':'Why, though?'}] null", "[{'prompt':'How'}] null");
    }

    private Dataset open(Path path, String keys) {
        return DatasetReader.read(path, Samples.options(keys), samples.scratch());
    }

    private static List<String> all(Dataset dataset) {
        List<String> rows = new ArrayList<>(texts(dataset, dataset.train()));
        rows.addAll(texts(dataset, dataset.test()));
        return rows;
    }

    private static List<String> inputs(Path file, Schema model) {
        List<String> rows = new ArrayList<>();
        DatasetReader.readInputs(
                file,
                model,
                ReadingOptions.DETECTED,
                (inputs, caption) -> rows.add(texts(inputs) + " " + caption.truth()));
        return rows;
    }
}

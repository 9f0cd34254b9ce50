package dev.assay.dataset.reading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.primitives.Floats;
import dev.assay.dataset.Schema;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.ReadingOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's {@code encode()} on the kinds of value that a row of pandas holds. */
class ManualEncodingTest {
    private static final String ROWS = """
        import datetime, json, sys

        columns = json.loads(sys.argv[1])
        day = datetime.datetime(2024, 3, 5, tzinfo=datetime.timezone.utc)
        rows = [
            dict(member=True, grade=2, town="Rome", size=1.5, day=day),
            dict(member=False, grade=1.0, town=" NEW  york", size=float("nan"), day=day),
            dict(member="TRUE", grade=float("nan"), town=None, size="7", day=None),
            dict(member=True, grade="3", town="Oslo", size="NA", day=day),
        ]
        print(json.dumps([value for row in rows for value in encode(row, columns)]))
        """;

    private static final String SAME_ROWS = """
        member,grade,town,size,day
        True,2,Rome,1.5,2024-03-05
        False,1,New York,,2024-03-05
        True,,,7,
        True,3,Oslo,NA,2024-03-05
        """;

    @Test
    void snippetGivesTheInputsThatAssayGives(@TempDir Path folder) throws Exception {
        Samples samples = new Samples(folder);
        Path table = samples.write(Samples.table(
                "member,grade,town,size,day,y",
                40,
                row -> String.join(
                        ",",
                        row % 3 == 0 ? "true" : "false",
                        row % 5 == 0 ? "" : "" + (1 + row % 3),
                        row % 4 == 0 ? "Rome" : "New York",
                        row % 7 == 0 ? "NA" : row + ".5",
                        "2024-03-1" + row % 9,
                        "" + row % 2)));
        Schema schema =
                samples.readWith(table, "'types': {'grade': 'category'}").schema();
        List<Float> ours = new ArrayList<>();
        new InputEncoder(schema.encoding(), schema.inputShape())
                .table(
                        samples.write(SAME_ROWS),
                        ReadingOptions.DETECTED,
                        row -> ours.addAll(Floats.asList(row.toFloats())));
        String manual = Files.readString(Path.of("../docs/data.md"));
        int start = manual.indexOf("```python\n") + "```python\n".length();

        byte[] printed = python(
                manual.substring(start, manual.indexOf("```", start)) + ROWS,
                schema.encoding().get("columns").toString());

        assertThat(Json.parse(printed, float[].class)).isNotEmpty().containsExactly(Floats.toArray(ours));
    }

    private static byte[] python(String program, String argument) throws IOException, InterruptedException {
        Process python;
        try {
            python = new ProcessBuilder("python3", "-c", program, argument)
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException absent) {
            assumeTrue("true".equals(System.getenv("CI")), "python3 is not installed");
            throw absent;
        }
        byte[] printed = python.getInputStream().readAllBytes();
        assertThat(python.waitFor()).as(new String(printed, UTF_8)).isZero();
        return printed;
    }
}

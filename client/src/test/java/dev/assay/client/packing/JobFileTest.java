package dev.assay.client.packing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.client.console.ClientException;
import dev.assay.client.home.Home;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.JobSpec;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobFileTest {
    private static final String JOB = """
            data:
              path: rows.csv
            model:
              layers:
                - linear: 4
            training:
              optimizer: {type: adam, learningRate: 1e-3}
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"UTF-8,\ufeff", "UTF-16LE,\ufeff", "UTF-16BE,\ufeff"})
    void fileFromAWindowsEditorIsRead(String charset, String mark) throws IOException {
        Path path = Files.write(
                folder.resolve("my job.yaml"), (mark + JOB.replace("\n", "\r\n")).getBytes(Charset.forName(charset)));

        JobFile file = new JobFile(path);

        assertThat(file.spec().training().learningRate()).isEqualTo(0.001);
        assertThat(file.spec().name()).isEqualTo("my job");
        assertThat(file.dataPath()).isEqualTo(folder.resolve("rows.csv"));
    }

    @Test
    void jsonIndentedWithTabsIsRead() throws IOException {
        Path path = Files.writeString(
                folder.resolve("job.json"), "{\n\t\"data\": {\"path\": \"x\"},\n\t\"model\": {},\n\t\"shards\": 5\n}");

        assertThat(new JobFile(path).spec().shards()).isEqualTo(5);
    }

    @Test
    void mistakeIsNamedWithItsFileAndLine() {
        assertRefused(JOB + "  round: 3\n", "job.yaml:8: training.round: unknown key. Did you mean 'rounds'?");
        assertRefused(
                JOB + "shards: 2\nshards: 3\n",
                "job.yaml:9: this is not one valid YAML document: Duplicate field 'shards'");
        assertRefused(JOB + "\tshards: 2\n", "job.yaml:8: this is not one valid YAML document");
        assertRefused(JOB + "---\nshards: 2\n", "this is not one valid YAML document");
        assertRefused("", "job.yaml: data: is missing");
        assertRefused("- a list\n", "job.yaml: expected keys with values, found a list");
    }

    @Test
    void modelsOwnFileIsLookedForBesideTheJobFileAndStaysOutOfTheInput() throws IOException {
        String job =
                "data: {path: rows.csv}\nmodel:\n  executor: pytorch\n  file: model.py\n  weights: base.safetensors\n";
        JobFile missing = new JobFile(Files.writeString(folder.resolve("job.yaml"), job));
        assertThatThrownBy(() -> new CheckedJob(new Home(folder), missing, null, false))
                .isInstanceOfSatisfying(
                        ClientException.class,
                        refusal -> assertThat(refusal.exitStatus()).isEqualTo(2))
                .hasMessageContaining("job.yaml:4: model.file: There is no file at " + folder.resolve("model.py"));

        Files.writeString(folder.resolve("model.py"), "def build(): ...");
        JobSpec spec = new JobFile(folder.resolve("job.yaml")).spec();

        assertThat(spec.model()).containsOnlyKeys("file");
        assertThat(spec.executor()).isEqualTo("pytorch");
        assertThat(spec.weights()).isNotNull();
    }

    @Test
    void placeInsideAListIsFound() throws IOException {
        JobFile file = new JobFile(Files.writeString(folder.resolve("job.yaml"), JOB));

        assertThatThrownBy(() -> file.located(() -> {
                    throw new InvalidJobException("model.layers[0].linear", "wrong");
                }))
                .hasMessageEndingWith("job.yaml:5: model.layers[0].linear: wrong");
    }

    @Test
    void anyBytesGiveAJobOrAClearError() throws IOException {
        Random random = new Random(1);
        int refused = 0;
        for (int trial = 0; trial < 500; trial++) {
            byte[] bytes = JOB.getBytes(UTF_8);
            for (int change = random.nextInt(3); change >= 0; change--) {
                bytes[random.nextInt(bytes.length)] = random.nextBoolean()
                        ? (byte) random.nextInt()
                        : (byte) "&*!:[{\"#-~\n".charAt(random.nextInt(11));
            }
            try {
                assertThat(new JobFile(Files.write(folder.resolve("job.yaml"), bytes))
                                .spec()
                                .shards())
                        .isEqualTo(2);
            } catch (ClientException e) {
                assertThat(e.getMessage()).contains("job.yaml").doesNotContainPattern("\\p{Cntrl}");
                refused++;
            }
        }
        assertThat(refused).isBetween(100, 499);
    }

    private void assertRefused(String text, String message) {
        assertThatThrownBy(() -> new JobFile(Files.writeString(folder.resolve("job.yaml"), text)))
                .isInstanceOfSatisfying(
                        ClientException.class,
                        refusal -> assertThat(refusal.exitStatus()).isEqualTo(2))
                .hasMessageContaining(message);
    }
}

package dev.assay.client.packing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.client.console.ClientException;
import dev.assay.workflow.spec.JobSettings;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.RateSchedule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SetOptionTest {
    @TempDir
    Path folder;

    @Test
    void valueIsReadAsInTheFileAndReachesIntoListsAndShortForms() throws IOException {
        JobSpec job = job(
                "training.optimizer.learningRate=1e-3",
                "training.schedule.warmupSteps=5",
                "model.layers[0].linear=9",
                "hosts.only=[a, b]",
                "shards=");

        assertThat(job.training().learningRate()).isEqualTo(0.001);
        assertThat(job.training().schedule()).isEqualTo(new RateSchedule(RateSchedule.Type.COSINE, 5, 10, 0));
        assertThat(job.model()).isEqualTo(Map.of("layers", List.of(Map.of("linear", 9), "relu")));
        assertThat(job.hosts().only()).hasSize(2);
        assertThat(job.shards()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            training.round=3 | with --set training.round=3: training.round: unknown key. Did you mean 'rounds'?
            training.rounds=1,2 | found the text '1,2'
            training.rounds | has no value
            training..rounds=1 | is no key
            model.layers.2=relu | items 0 to 1
            name={ | not valid YAML
            """)
    void mistakeIsBlamedOnTheOption(String set, String words) {
        assertThatThrownBy(() -> job(set)).isInstanceOf(ClientException.class).hasMessageContainingAll("--set", words);
    }

    @Test
    void sweepTakesEveryCombinationAndCutsOnlyAtOuterCommas() {
        assertThat(SetOption.combinations(List.of("a=1,2", "b=[x, y],'u,v'"), 4))
                .map(set ->
                        set.get(0).value() + " " + JobSettings.text(set.get(1).value()))
                .containsExactly("1 [\"x\",\"y\"]", "1 u,v", "2 [\"x\",\"y\"]", "2 u,v");
        assertThatThrownBy(() -> SetOption.combinations(List.of("a=1,2", "b=1,2"), 3))
                .hasMessageContaining("make 4 jobs");
        assertThatThrownBy(() -> SetOption.combinations(List.of("a=1,1"), 3)).hasMessageContaining("different values");
        assertThatThrownBy(() -> SetOption.combinations(List.of("a=1", "a=2"), 3))
                .hasMessageContaining("twice");
    }

    private JobSpec job(String... set) throws IOException {
        String job = "{data: {path: a}, model: {layers: [{linear: 4}, relu]}, training: {schedule: cosine}, shards: 7}";
        return new JobFile(Files.writeString(folder.resolve("job.yaml"), job), SetOption.each(List.of(set))).spec();
    }
}

package dev.assay.workflow.spec;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.assay.workflow.message.Json;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobSettingsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "{data: {path: a.csv}, model: {layers: [relu]}}",
                "{data: {path: a.csv, validation: b.csv, test: c.csv, task: regression, types: {x: date}, dateOrder: dmy, separator: ';', partition: byLabel},"
                        + " model: {layers: [relu], weights: {job: a-1, fresh: ['2'], keepEncoding: true}}, shards: 5, aggregate: {type: krum, faulty: 1}, codec: {topk: 0.1}}",
                "{data: {path: a, partition: {dirichlet: 0.5}}, model: {layers: [relu]}, aggregate: {type: adam, beta1: 0.5}, codec: int8, training: {seed: 99999999999,"
                        + " optimizer: {type: adamw, clipNorm: 1, proximal: 0.1, keepState: true}, schedule: {type: step, everyRounds: 2}, classWeights: {a: 2},"
                        + " monitor: auc, earlyStopping: {patience: 2}, stepsPerRound: 3}}",
                "{data: {resident: a}, model: {layers: [relu]}, training: {classWeights: [1, 2], schedule: cosine, monitor: accuracy}}"
            })
    void settingsAreAJobFileForTheSameJob(String job) throws IOException {
        JobSpec spec = JobParser.parse(new YAMLMapper().readTree(job));

        assertThat(JobParser.parse(Json.parse(Json.bytes(JobSettings.of(spec)), JsonNode.class)))
                .isEqualTo(spec);
    }

    @Test
    void flatSettingsHaveTheDefaultsUnderTheKeysThatSetTakes() throws IOException {
        JobSpec spec = JobParser.parse(new YAMLMapper()
                .readTree("{data: {path: a}, model: {layers: [{linear: 2}]}, training: {optimizer: {type: adam}}}"));

        assertThat(JobSettings.flat(JobSettings.of(spec)))
                .containsEntry("training.optimizer.learningRate", "0.001")
                .containsEntry("model.layers", "[{\"linear\":2}]")
                .doesNotContainKeys("training.optimizer.momentum", "data.label");
    }
}

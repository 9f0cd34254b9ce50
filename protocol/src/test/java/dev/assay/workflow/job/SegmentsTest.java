package dev.assay.workflow.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.executor.ModelSummary;
import dev.assay.workflow.Examples;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Verify;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SegmentsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # Job | FLOPs of a row | Bytes of the model | Segments | Checks
            'verify': {}                      | 1e6  | 1e6 | 20  | 2
            'verify': {}                      | 3e7  | 1e6 | 70  | 7
            'verify': {}                      | 1e10 | 1e6 | 160 | 16
            'verify': {}                      | 1e10 | 1e9 | 30  | 3
            'verify': {'segments': 'auto'}    | 1e10 | 1e6 | 160 | 16
            'verify': {'checks': 3}           | 1e10 | 1e6 | 160 | 3
            'verify': {'checks': 30}          | 1e6  | 1e6 | 30  | 30
            'verify': {'segments': 50}        | 1e10 | 1e6 | 50  | 2
            'verify': {'mode': 'full'}        | 1e10 | 1e6 | 20  | 2
            'hosts': {'device': 'cuda'}       | 3e7  | 1e6 | 20  | 2
            'shards': 256                     | 1e10 | 1e6 | 40  | 4
            'training': {'stepsPerRound': 35} | 1e12 | 1e6 | 30  | 3
            """, quoteCharacter = '"')
    void autoGivesAsManyAsTheCostAllowsAndChecksATenth(
            String keys, double flops, double bytes, int segments, int checks) throws IOException {
        JobSpec job = parse(keys);
        Plan plan = new Plan(
                null,
                null,
                null,
                List.of(20_000),
                0,
                new ModelSummary(1, (long) flops, List.of()),
                new Weights(Examples.sealed((long) bytes), Examples.hash("")),
                null,
                0,
                true,
                List.of(),
                List.of());

        Verify resolved = Segments.resolve(job, plan).verify();

        assertThat(List.of(resolved.segments(), resolved.checks())).containsExactly(segments, checks);
    }

    @ParameterizedTest
    @CsvSource({"1e7, 20", "4e8, 40", "1e9, 120", "1e10, 160"})
    void besideABaseTheOpeningsStayWithinAShareOfItsBytes(double baseBytes, int segments) throws IOException {
        JobSpec job =
                parse("'model': {'executor': 'huggingface', 'packedFiles': {'base': {'sha256': '%s', 'bytes': %d}}}"
                        .formatted(Examples.hash(""), (long) baseBytes));
        var plan = new Plan(
                null,
                null,
                null,
                List.of(20_000),
                0,
                new ModelSummary(1, 10_000_000_000L),
                new Weights(Examples.sealed(500_000), Examples.hash("")),
                null,
                0,
                true,
                List.of(),
                List.of());

        assertThat(Segments.resolve(job, plan).verify().segments()).isEqualTo(segments);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'many'", "'20'", "0", "true"})
    void segmentsAreAutoOrANumber(String value) {
        assertThatThrownBy(() -> parse("'verify': {'segments': " + value + "}"))
                .hasMessageContaining("verify.segments: expected auto, or a whole number from 1 to 1000");
    }

    @Test
    void modelWhoseCheckpointsNoHostCouldOpenIsRefusedForSamplingAlone() throws IOException {
        JobSpec withMomentum = parse("'training': {'optimizer': {'type': 'sgd', 'momentum': 0.9}}");

        Segments.requireReadable(withMomentum, 260_000_000);
        assertThatThrownBy(() -> Segments.requireReadable(withMomentum, 270_000_000))
                .hasMessageContaining("2160 MB")
                .hasMessageContaining("verify.mode: full");
        Segments.requireReadable(withMomentum.with(Verify.NONE), 270_000_000);
    }

    private static JobSpec parse(String keys) throws IOException {
        return JobParser.parse(Json.MAPPER.readTree(
                ("{'data': {'path': 'x'}, 'model': {'layers': ['relu']}, " + keys + "}").replace('\'', '"')));
    }
}

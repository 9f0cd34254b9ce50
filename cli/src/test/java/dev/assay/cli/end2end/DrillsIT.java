package dev.assay.cli.end2end;

import static dev.assay.cli.end2end.RealCluster.hash;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.executor.drill.Drill;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(value = 5, unit = TimeUnit.MINUTES)
class DrillsIT {
    private static RealCluster cluster;
    private static String clean;

    @BeforeAll
    static void runUndisturbed() throws Exception {
        cluster = new RealCluster();
        cluster.up("--hosts", 2);
        clean = hash(cluster.run(RealCluster.JOB));
    }

    @AfterAll
    static void stop() throws IOException {
        if (cluster != null) {
            cluster.close();
        }
    }

    @ParameterizedTest
    @EnumSource
    void jobEndsWithTheCleanHashAndNoHonestHostIsConvicted(Drill drill) throws Exception {
        cluster.up("--hosts", 2, "--drill", drill);
        // Two of twenty segments catch these only by chance. Eleven must hit a false half, and all hit a lone segment.
        String verify =
                switch (drill) {
                    case ONESEGMENT -> "{mode: full}";
                    case HALF -> "{checks: 11}";
                    case SLANDER -> "{verifiers: 2}";
                    default -> "{}";
                };

        JsonNode result =
                cluster.run(RealCluster.JOB + "hosts: {min: 3}\ntimeouts: {heartbeat: 4s}\nverify: " + verify);

        assertThat(hash(result)).isEqualTo(clean);
        List<String> convicted = result.path("convictions").findValuesAsText("host");
        if (EnumSet.of(Drill.GARBAGE, Drill.HANG, Drill.CRASH).contains(drill)) {
            assertThat(convicted).isEmpty();
            assertThat(result.path("notes").toString()).contains("drill-" + drill + " lost its task");
        } else {
            assertThat(convicted).containsExactly("drill-" + drill);
        }
        assertThat(result.path("reassignments").asInt()).isPositive();
    }
}

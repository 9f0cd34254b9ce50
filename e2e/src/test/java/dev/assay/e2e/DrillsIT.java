package dev.assay.e2e;

import static dev.assay.e2e.RealCluster.hash;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.bench.Command;
import dev.assay.executor.drill.Drill;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(value = 5, unit = TimeUnit.MINUTES)
@Order(Integer.MAX_VALUE - 2)
class DrillsIT {
    /** A shard for each host of the largest cluster here, so that every drill has to train. */
    private static final String JOB =
            RealCluster.JOB.replace("shards: 3", "shards: 5").replace("rounds: 3", "rounds: %d");

    /** Otherwise a drill that a busy machine makes look slow is dealt no shard, and never gets to cheat. */
    private static final String NOBODY_IS_LATE = "late: 10m";

    private static final Set<Drill> UNCONVICTED = EnumSet.of(Drill.GARBAGE, Drill.HANG, Drill.CRASH);

    private static final List<Drill> PATIENT = List.of(Drill.ONESEGMENT, Drill.SLEEPER);

    private static RealCluster cluster;
    private static JsonNode clean;

    @BeforeAll
    static void runUndisturbed() throws Exception {
        cluster = new RealCluster();
        cluster.up("--hosts", 2);
        clean = cluster.run(JOB.formatted(4));
    }

    @AfterAll
    static void stop() throws IOException {
        if (cluster != null) {
            cluster.close();
        }
    }

    /** Drills that misbehave in the same job, and the verification that is sure to catch them. */
    record Gang(String verify, List<Drill> drills) {}

    static List<Gang> gangs() {
        return List.of(
                new Gang("{}", List.of(Drill.NOISE, Drill.NAN, Drill.SIGNFLIP)),
                new Gang("{}", List.of(Drill.LAZY, Drill.LABELFLIP, Drill.COPY)),
                // Two of twenty segments catch the next only by chance. Eleven must hit a false half, and all any lie.
                new Gang("{segments: 20, checks: 11}", List.of(Drill.HALF, Drill.GARBAGE, Drill.CRASH)),
                new Gang("{mode: full}", List.of(Drill.BACKDOOR, Drill.OPTIMIZER, Drill.HANG)),
                // Alone, it is one of the two verifiers of every shard but its own.
                new Gang("{verifiers: 2}", List.of(Drill.SLANDER)));
    }

    @Test
    void everyDrillIsInAGangOrInATestOfItsOwn() {
        assertThat(Stream.concat(gangs().stream().map(Gang::drills), Stream.of(PATIENT, List.of(Drill.DAWDLE)))
                        .flatMap(List::stream))
                .containsExactlyInAnyOrder(Drill.values());
    }

    @Test
    void verifyConvictsWhoeverSlippedThroughAndRepairsTheJob() throws Exception {
        cluster.up(
                "--hosts", 2, "--drill", PATIENT.stream().map(Drill::toString).collect(Collectors.joining(",")));
        // The lot draws nothing, so only a screen can catch anyone.
        JsonNode first = cluster.run(
                JOB.formatted(4) + "hosts: {min: 4}\nverify: {rate: 1.0e-12}\ntimeouts: {" + NOBODY_IS_LATE + "}");
        String id = first.path("id").asText();
        assertThat(first.path("convictions").findValuesAsText("host")).containsExactly("drill-sleeper");
        assertThat(first.at("/convictions/0/round").asInt()).isEqualTo(4);
        assertThat(hash(first)).isNotEqualTo(hash(clean));

        Command.Outcome verified = cluster.assay.run("verify", id, "--json");

        assertThat(verified.status()).as(verified.err()).isEqualTo(1);
        assertThat(verified.document().path("convictions").findValuesAsText("host"))
                .containsExactly("drill-onesegment");
        assertThat(hash(cluster.assay
                        .run("status", verified.document().path("repaired").asText(), "--json")
                        .json()))
                .isEqualTo(hash(clean));
        assertThat(cluster.assay.run("continue", id, "--rounds", 1).err()).contains("to be false");
        assertThat(cluster.assay.run("audit", id, "--json").json().path("repetition"))
                .isEqualTo(verified.document());
    }

    @Test
    void dawdlerChangesNoBitAndIsNotConvicted() throws Exception {
        cluster.up("--hosts", 2, "--drill", Drill.DAWDLE);

        JsonNode result = cluster.run(JOB.formatted(1) + "hosts: {min: 3}");

        assertThat(hash(result)).isEqualTo(clean.at("/rounds/0/weightsSha256").asText());
        assertThat(result.path("convictions")).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("gangs")
    void jobEndsWithTheCleanHashAndNoHonestHostIsConvicted(Gang gang) throws Exception {
        List<Drill> drills = gang.drills();
        cluster.up("--hosts", 2, "--drill", drills.stream().map(Drill::toString).collect(Collectors.joining(",")));

        JsonNode result = cluster.run(JOB.formatted(2) + "hosts: {min: " + (2 + drills.size())
                + "}\ntimeouts: {heartbeat: 4s, " + NOBODY_IS_LATE + "}\nverify: " + gang.verify());

        assertThat(hash(result)).isEqualTo(clean.at("/rounds/1/weightsSha256").asText());
        assertThat(result.path("convictions").findValuesAsText("host"))
                .containsExactlyInAnyOrderElementsOf(drills.stream()
                        .filter(drill -> !UNCONVICTED.contains(drill))
                        .map(drill -> "drill-" + drill)
                        .toList());
        drills.stream()
                .filter(UNCONVICTED::contains)
                .forEach(drill ->
                        assertThat(result.path("notes").toString()).contains("drill-" + drill + " lost its task"));
        assertThat(result.path("reassignments").asInt()).isGreaterThanOrEqualTo(drills.size());
    }
}

package dev.assay.workflow.verification;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.crypto.Identity;
import dev.assay.crypto.KeyFile;
import dev.assay.crypto.Sha256;
import dev.assay.workflow.Examples;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.TaskId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Plays shard-rounds through the real signing, drawing, checking and judging, with a hash chain in place of training.
 * Keys and seeds are fixed, so every run prints the same table. The screens take no part: they only add to the odds.
 */
class CatchRateSimulationTest {
    private static final int ROUNDS = 2_000;
    private static final int SEGMENTS = 20;
    private static final Weights START = new Weights(Examples.UPLOAD, Examples.hash("start"));
    private static final HostName TRAINER = new HostName("trainer");
    private static final HostName LIAR = new HostName("liar");
    private static final HostName ACCOMPLICE = new HostName("accomplice");
    private static final HostName ANN = new HostName("ann");
    private static final HostName BOB = new HostName("bob");
    private static final HostName CAT = new HostName("cat");

    @TempDir
    Path folder;

    private final Map<String, Identity> identities = new HashMap<>();

    private record Scenario(
            String cheat, String settings, Verify verify, int falseSegments, List<HostName> candidates, double odds) {}

    private record Tally(int caught, int falseConvictions) {}

    private static List<Scenario> scenarios() {
        Verify two = sample(2, 1, 1);
        Verify five = sample(5, 1, 1);
        Verify full = new Verify(Verify.Mode.FULL, SEGMENTS, 2, 1, 1);
        Verify quarter = sample(2, 0.25, 1);
        List<HostName> honest = List.of(ANN, BOB, CAT);
        List<HostName> withAccomplice = List.of(ANN, BOB, CAT, ACCOMPLICE);
        String colluding = "wholly fake, 1 accomplice among 4 hosts";
        return List.of(
                new Scenario("none (honest)", "2 of 20", two, 0, honest, 0),
                new Scenario(
                        "wholly fake", "2 of 20", two, 20, honest, odds(two).whollyFake()),
                new Scenario("half fake", "2 of 20", two, 10, honest, odds(two).halfFake()),
                new Scenario(
                        "one false segment",
                        "2 of 20",
                        two,
                        1,
                        honest,
                        odds(two).oneSegment()),
                new Scenario(
                        "one false segment",
                        "5 of 20",
                        five,
                        1,
                        honest,
                        odds(five).oneSegment()),
                new Scenario(
                        "one false segment", "full", full, 1, honest, odds(full).oneSegment()),
                new Scenario(
                        "wholly fake",
                        "2 of 20, rate 0.25",
                        quarter,
                        20,
                        honest,
                        odds(quarter).whollyFake()),
                // A lie differs from an honest commitment, which always calls the referee.
                new Scenario("lying verifier, honest trainer", "2 of 20", two, 0, List.of(LIAR), 1),
                // The trainer escapes only if the accomplice fills every seat: one time in four, and never with two.
                new Scenario(colluding, "2 of 20, 1 verifier", two, 20, withAccomplice, 0.75),
                new Scenario(colluding, "2 of 20, 2 verifiers", sample(2, 1, 2), 20, withAccomplice, 1));
    }

    @Test
    void catchRatesAgreeWithTheStatedOddsAndNoHonestHostIsConvicted() {
        Map<Scenario, Tally> tallies = new LinkedHashMap<>();
        scenarios().forEach(scenario -> tallies.put(scenario, simulate(scenario)));
        print(tallies);

        assertThat(tallies).allSatisfy((scenario, tally) -> {
            double standardError = Math.sqrt(scenario.odds * (1 - scenario.odds) / ROUNDS);
            assertThat((double) tally.caught / ROUNDS).isCloseTo(scenario.odds, within(4 * standardError));
            assertThat(tally.falseConvictions).isZero();
        });
    }

    private Tally simulate(Scenario scenario) {
        Random random = new Random(1);
        JobKey job = new JobKey(scenario.cheat + ", " + scenario.settings, "run-1");
        HostName culprit = scenario.falseSegments > 0 ? TRAINER : LIAR;
        Set<HostName> dishonest = Set.of(culprit, ACCOMPLICE);
        int caught = 0;
        int falseConvictions = 0;
        for (int round = 1; round <= ROUNDS; round++) {
            for (Conviction conviction : play(scenario, new TaskId(job, round, 0, round), random)) {
                caught += conviction.host().equals(culprit) ? 1 : 0;
                falseConvictions += dishonest.contains(conviction.host()) ? 0 : 1;
            }
        }
        return new Tally(caught, falseConvictions);
    }

    private List<Conviction> play(Scenario scenario, TaskId task, Random random) {
        Commitment commitment = Commitment.sign(
                identity(TRAINER.value()), task, train(scenario.falseSegments, random), Examples.UPLOAD);
        assertThat(Checks.commitment(commitment, SEGMENTS, START)).isEmpty();

        Draw draw = Draw.of(identity("owner").sign(commitment.drawStatement()), scenario.verify, SEGMENTS);
        if (draw.segments().isEmpty()) {
            return List.of();
        }
        List<Boundary> truth = replay(draw, commitment);
        Map<HostName, Replay> replays = new HashMap<>();
        for (HostName verifier : draw.verifiers(scenario.candidates).subList(0, scenario.verify.verifiers())) {
            Replay replay = Replay.sign(identity(verifier.value()), task, answer(verifier, truth, commitment, random));
            assertThat(Checks.replay(replay, draw.ranges())).isEmpty();
            replays.put(verifier, replay);
        }
        if (replays.values().stream().allMatch(replay -> Judge.agree(commitment, replay))) {
            return List.of();
        }
        return Judge.convict(
                TRAINER, commitment, replays, Replay.sign(identity("owner"), task, untilFalse(truth, commitment)));
    }

    /** A false segment does not follow from its start, but the next one follows honestly from its end. */
    private static List<Boundary> train(int falseSegments, Random random) {
        List<Integer> segments =
                new ArrayList<>(IntStream.range(0, SEGMENTS).boxed().toList());
        Collections.shuffle(segments, random);
        List<Integer> faked = segments.subList(0, falseSegments);
        List<Boundary> boundaries = new ArrayList<>(List.of(Boundary.start(START.sha256())));
        for (int segment = 0; segment < SEGMENTS; segment++) {
            boundaries.add(next(boundaries.get(segment), faked.contains(segment) ? "fake" : "train"));
        }
        return boundaries;
    }

    /** An honest replay sees only the round's start and the checkpoints that the draw opens. */
    private static List<Boundary> replay(Draw draw, Commitment commitment) {
        Map<Integer, Boundary> opened = new HashMap<>(Map.of(0, Boundary.start(START.sha256())));
        draw.openings()
                .forEach(index -> opened.put(index, commitment.boundaries().get(index)));
        List<Boundary> reached = new ArrayList<>();
        for (SegmentRange range : draw.ranges()) {
            Boundary state = opened.get(range.from());
            while (state.index() < range.to()) {
                state = next(state, "train");
                reached.add(state);
            }
        }
        return reached;
    }

    private static List<Boundary> answer(
            HostName verifier, List<Boundary> truth, Commitment commitment, Random random) {
        List<Boundary> answer = new ArrayList<>(truth);
        if (verifier.equals(ACCOMPLICE)) {
            answer.replaceAll(boundary -> commitment.boundaries().get(boundary.index()));
        } else if (verifier.equals(LIAR)) {
            int place = random.nextInt(truth.size());
            answer.set(place, next(commitment.boundaries().get(truth.get(place).index() - 1), "lie"));
        }
        return answer;
    }

    /** The referee stops at the first boundary that differs from the commitment. */
    private static List<Boundary> untilFalse(List<Boundary> truth, Commitment commitment) {
        long agreed = truth.stream()
                .takeWhile(boundary -> boundary.equals(commitment.boundaries().get(boundary.index())))
                .count();
        return truth.stream().limit(agreed + 1).toList();
    }

    private static Boundary next(Boundary state, String deed) {
        Sha256 hash = Examples.hash(deed + state.weights());
        return new Boundary(state.index() + 1, hash, hash, 1);
    }

    private Identity identity(String name) {
        return identities.computeIfAbsent(name, absent -> {
            try {
                Path file = Files.writeString(
                        folder.resolve(name),
                        "assay-identity 1\ned25519 " + Examples.hash("signing " + name) + "\nx25519 "
                                + Examples.hash("wrapping " + name) + "\n");
                return KeyFile.load(Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------")));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static void print(Map<Scenario, Tally> tallies) {
        System.out.println("| Cheat | Settings | Stated odds | Caught | False convictions |");
        System.out.println("| --- | --- | ---: | ---: | ---: |");
        tallies.forEach((scenario, tally) -> System.out.printf(
                Locale.ROOT,
                "| %s | %s | %.1f%% | %.1f%% (%,d of %,d) | %d |%n",
                scenario.cheat,
                scenario.settings,
                100 * scenario.odds,
                100.0 * tally.caught / ROUNDS,
                tally.caught,
                ROUNDS,
                tally.falseConvictions));
    }

    private static Verify sample(int checks, double rate, int verifiers) {
        return new Verify(Verify.Mode.SAMPLE, SEGMENTS, checks, rate, verifiers);
    }

    private static Odds odds(Verify verify) {
        return Odds.of(verify, SEGMENTS);
    }
}

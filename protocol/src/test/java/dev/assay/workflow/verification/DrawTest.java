package dev.assay.workflow.verification;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.crypto.Signature;
import dev.assay.workflow.Examples;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.work.SegmentRange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DrawTest {
    private static final List<HostName> HOSTS =
            Stream.of("a", "b", "c", "d", "e").map(HostName::new).toList();

    private final Random random = new Random(1);

    /** Stored histories depend on these values, which were worked out with Python's hashlib. */
    @Test
    void knownSignatureGivesTheKnownDraw() {
        Signature signature = new Signature("ab".repeat(64));
        Draw draw = Draw.of(signature, sample(5, 1), 20);
        assertThat(draw.seed().hex()).isEqualTo("ec65c8798ecf95902413c40f7b9e6d4b0068885f5f324aba1f9ba1c8e14aea61");
        assertThat(draw.segments()).containsExactly(2, 8, 14, 17, 19);
        assertThat(draw.verifiers(HOSTS)).map(HostName::value).containsExactly("e", "a", "d", "c", "b");
        assertThat(Draw.of(signature, sample(5, 0.546), 20)).isEqualTo(draw);
        assertThat(Draw.of(signature, sample(5, 0.545), 20).segments()).isEmpty();
    }

    @Test
    void drawsAsManySegmentsAsAskedForButNoMoreThanThereAre() {
        for (int segments = 1; segments <= 20; segments++) {
            for (int checks = 1; checks <= 20; checks++) {
                assertThat(Draw.of(signature(), sample(checks, 1), segments).segments())
                        .hasSize(Math.min(checks, segments))
                        .isSorted()
                        .doesNotHaveDuplicates()
                        .isSubsetOf(IntStream.range(0, segments).boxed().toList());
            }
        }
    }

    @Test
    void fullModeReplaysAllAndOpensNothing() {
        Draw draw = Draw.of(signature(), new Verify(Verify.Mode.FULL, 20, 2, 1, 1), 7);
        assertThat(draw.ranges()).containsExactly(new SegmentRange(0, 7));
        assertThat(draw.openings()).isEmpty();
    }

    @Test
    void modeNoneDrawsNothing() {
        assertThat(Draw.of(signature(), new Verify(Verify.Mode.NONE, 20, 2, 1, 1), 20)
                        .ranges())
                .isEmpty();
    }

    @Test
    void everyPairOfSegmentsIsAsLikely() {
        assertUniform(15, () -> Draw.of(signature(), sample(2, 1), 6).segments());
    }

    @Test
    void firstVerifierIsUniformWhateverTheSegment() {
        assertUniform(15, () -> {
            Draw draw = Draw.of(signature(), sample(1, 1), 3);
            return List.of(draw.segments(), draw.verifiers(HOSTS).get(0));
        });
    }

    @Test
    void rateChecksItsShareWithoutFavouringASegment() {
        Map<List<Integer>, Integer> counts = new HashMap<>();
        for (int trial = 0; trial < 4_000; trial++) {
            counts.merge(Draw.of(signature(), sample(1, 0.25), 2).segments(), 1, Integer::sum);
        }
        // Four standard errors are 110 and 84.
        assertThat(counts.get(List.of())).isCloseTo(3_000, within(110));
        assertThat(counts.get(List.of(0))).isCloseTo(500, within(84));
        assertThat(counts.get(List.of(1))).isCloseTo(500, within(84));
    }

    @Test
    void neighboursAreJoinedAndTheRoundsStartIsNotOpened() {
        Draw draw = new Draw(Examples.hash("seed"), List.of(0, 1, 3, 5, 6, 7));
        assertThat(draw.ranges())
                .containsExactly(new SegmentRange(0, 2), new SegmentRange(3, 4), new SegmentRange(5, 8));
        assertThat(draw.openings()).containsExactly(3, 5);
    }

    @Test
    void noOpeningGivesAwayAnAnswer() {
        for (int trial = 0; trial < 500; trial++) {
            Draw draw = Draw.of(signature(), sample(1 + random.nextInt(12), 1), 12);
            List<Integer> answers = draw.ranges().stream()
                    .flatMapToInt(SegmentRange::reached)
                    .boxed()
                    .toList();
            assertThat(answers)
                    .isEqualTo(
                            draw.segments().stream().map(segment -> segment + 1).toList());
            assertThat(draw.openings()).noneMatch(answers::contains);
        }
    }

    @Test
    void verifierOrderDependsNeitherOnTheInputOrderNorOnWhoElseIsThere() {
        for (int trial = 0; trial < 100; trial++) {
            Draw draw = Draw.of(signature(), sample(2, 1), 20);
            List<HostName> order = draw.verifiers(HOSTS);
            List<HostName> shuffled = new ArrayList<>(HOSTS);
            Collections.shuffle(shuffled, random);
            assertThat(draw.verifiers(shuffled)).isEqualTo(order).containsExactlyInAnyOrderElementsOf(HOSTS);
            shuffled.remove(order.get(0));
            assertThat(draw.verifiers(shuffled)).isEqualTo(order.subList(1, 5));
        }
    }

    private static void assertUniform(int outcomes, Supplier<Object> experiment) {
        int each = 400;
        Map<Object, Long> counts = Stream.generate(experiment)
                .limit((long) each * outcomes)
                .collect(Collectors.groupingBy(outcome -> outcome, Collectors.counting()));
        double error = Math.sqrt(each * (1 - 1.0 / outcomes));
        assertThat(counts.values()).hasSize(outcomes).allMatch(count -> Math.abs(count - each) < 4 * error);
    }

    private static Verify sample(int checks, double rate) {
        return new Verify(Verify.Mode.SAMPLE, 20, checks, rate, 1);
    }

    private Signature signature() {
        byte[] bytes = new byte[64];
        random.nextBytes(bytes);
        return new Signature(HexFormat.of().formatHex(bytes));
    }
}

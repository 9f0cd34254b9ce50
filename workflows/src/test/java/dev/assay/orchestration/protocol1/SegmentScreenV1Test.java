package dev.assay.orchestration.protocol1;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.workflow.Examples;
import org.junit.jupiter.api.Test;

class SegmentScreenV1Test {
    @Test
    void segmentOverFiveTimesTheMedianStandsOut() {
        assertThat(segments(1, 2, 10)).isFalse();
        assertThat(segments(1, 2, 10.1)).isTrue();
    }

    @Test
    void outsizedSegmentCannotBeItsOwnYardstick() {
        assertThat(segments(6, 1)).isTrue();
    }

    @Test
    void outsizedWarmUpIsNamedAndOnlyALaterSegmentOrdersAFullReplay() {
        double[] norms = {0, 9, 6, 1, 1, 1, 1, 1, 1};
        assertThat(SegmentScreenV1.warmUp(Examples.commitment(Examples.boundaries(norms)), 8))
                .containsExactly(0, 1);
        assertThat(segments(9, 6, 1, 1, 1, 1, 1, 1)).isFalse();
        assertThat(segments(9, 1, 6, 1, 1, 1, 1, 1)).isTrue();
    }

    @Test
    void singleSegmentAndStandingStillDoNotStandOut() {
        assertThat(segments(100)).isFalse();
        assertThat(segments(0, 0, 0)).isFalse();
    }

    private static boolean segments(double... norms) {
        double[] fromTheStart = new double[norms.length + 1];
        System.arraycopy(norms, 0, fromTheStart, 1, norms.length);
        return SegmentScreenV1.hasOutsizedSegment(
                Examples.commitment(Examples.boundaries(fromTheStart)), fromTheStart.length - 1);
    }
}

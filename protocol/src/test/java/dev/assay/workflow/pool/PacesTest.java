package dev.assay.workflow.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.crypto.Identity;
import dev.assay.workflow.Examples;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.work.Calibration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PacesTest {
    private static final HostName A = new HostName("a");
    private static final HostName B = new HostName("b");
    private static final HostName C = new HostName("c");
    private static final List<HeldHost> ALIKE = List.of(host(A, 0.01), host(B, 0.01), host(C, 0.01));

    private final Paces paces = new Paces(Map.of());

    @Test
    void slowHostIsTriedAgainLaterAndLaterStill() {
        paces.record(A, 100, 1_000, 0);
        paces.record(B, 100, 10_000, 0);

        assertThat(paces.slowness(ALIKE, 100, 500, 39_000)).isEqualTo(Map.of(A, 1, B, 10, C, 1));
        assertThat(paces.slowness(ALIKE, 100, 500, 40_000)).containsEntry(B, 1);
        paces.record(B, 100, 10_000, 50_000);
        assertThat(new Paces(paces.save()).slowness(ALIKE, 100, 500, 129_000)).containsEntry(B, 10);
    }

    @Test
    void momentsOfDifferenceAreNoise() {
        paces.record(A, 100, 20, 0);
        paces.record(B, 100, 400, 0);

        assertThat(paces.slowness(ALIKE, 100, 500, 1).values()).containsOnly(1);
    }

    @Test
    void probeIsBelievedWhenItIsSlowAndNotWhenItIsFast() {
        assertThat(paces.slowness(List.of(host(A, 0), host(B, 0.01), host(C, 0.1)), 100, 500, 0))
                .isEqualTo(Map.of(A, 1, B, 1, C, 10));
    }

    @Test
    void nothingIsExpectedFromACheatsPace() {
        paces.record(A, 100, 1_000, 0);
        assertThat(paces.expectedMillis(B, 50, 0)).hasValue(500);

        paces.forget(A);
        assertThat(paces.expectedMillis(B, 50, 0)).isEmpty();
    }

    private static HeldHost host(HostName name, double secondsPerStep) {
        return new HeldHost(
                new HostIdentity(name, Identity.generate().publicIdentity()),
                new Lease(Examples.JOB, 1, 1),
                new Calibration(Examples.hash("profile"), true, secondsPerStep, "cpu"),
                false);
    }
}

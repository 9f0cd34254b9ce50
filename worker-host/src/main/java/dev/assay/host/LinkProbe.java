package dev.assay.host;

import dev.assay.gateway.wire.GatewayLimits;
import dev.assay.gateway.wire.GatewayLink;
import dev.assay.workflow.work.LinkSpeed;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.IntStream;

/** Times this host's link to the gateway. */
record LinkProbe(GatewayLink link) {
    static final Duration BELIEVED_FOR = Duration.ofHours(1);

    private static final int FEW_BYTES = 64 << 10;
    // What a local network takes for those there and back, on a busy machine.
    private static final double LOCAL_SECONDS = 0.02;
    private static final int TRIES = 3;

    /** Empty for a local network, and if the gateway does not take part. */
    Optional<LinkSpeed> measure() {
        try {
            for (int tried = 0; tried < TRIES; tried++) {
                if (seconds(FEW_BYTES, FEW_BYTES) < LOCAL_SECONDS) {
                    return Optional.empty();
                }
            }
            double trip = best(0, 0);
            return Optional.of(new LinkSpeed(
                    Math.min(trip, LinkSpeed.LONGEST_ROUND_TRIP_SECONDS),
                    rate(best(0, GatewayLimits.PROBE_BYTES) - trip),
                    rate(best(GatewayLimits.PROBE_BYTES, 0) - trip)));
        } catch (StatusRuntimeException e) {
            return Optional.empty();
        }
    }

    /** The first tries open TCP's window. */
    private double best(int up, int down) {
        return IntStream.range(0, TRIES)
                .mapToDouble(tried -> seconds(up, down))
                .min()
                .orElseThrow();
    }

    private double seconds(int up, int down) {
        long started = System.nanoTime();
        link.probe(up, down);
        return (double) (System.nanoTime() - started) / 1e9;
    }

    private static double rate(double seconds) {
        return Math.max(LinkSpeed.SLOWEST_BYTES_PER_SECOND, GatewayLimits.PROBE_BYTES / Math.max(1e-4, seconds));
    }
}

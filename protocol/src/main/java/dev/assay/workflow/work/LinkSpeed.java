package dev.assay.workflow.work;

/** A host's own measure of its link to the gateway. Only the estimate of a job's seconds rests on it. */
public record LinkSpeed(double roundTripSeconds, double downBytesPerSecond, double upBytesPerSecond) {
    public static final double SLOWEST_BYTES_PER_SECOND = 1e3;
    public static final double LONGEST_ROUND_TRIP_SECONDS = 30;

    public LinkSpeed {
        if (!(roundTripSeconds >= 0
                && roundTripSeconds <= LONGEST_ROUND_TRIP_SECONDS
                && downBytesPerSecond >= SLOWEST_BYTES_PER_SECOND
                && upBytesPerSecond >= SLOWEST_BYTES_PER_SECOND)) {
            throw new IllegalArgumentException("not the speed of a link");
        }
    }
}

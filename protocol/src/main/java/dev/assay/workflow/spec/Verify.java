package dev.assay.workflow.spec;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How much of the hosts' work is replayed.
 *
 * @param segments how many parts a shard-round is cut into, at most; {@link #AUTO} until the job has a plan
 * @param checks how many of them are drawn evenly in sample mode; likewise
 * @param rate the share of shard-rounds that are replayed at all
 * @param verifiers how many hosts replay each
 * @param overlap false if a round may not start before the last one's verdicts are in; otherwise missing
 */
public record Verify(
        Mode mode,
        int segments,
        int checks,
        double rate,
        int verifiers,
        @Nullable Boolean overlap) {
    public static final int AUTO = 0;

    /** The fewest segments that {@code auto} gives. */
    public static final int FEWEST_SEGMENTS = 20;

    public static final Verify NONE = new Verify(Mode.NONE, 20, 2, 1, 1);

    public Verify(Mode mode, int segments, int checks, double rate, int verifiers) {
        this(mode, segments, checks, rate, verifiers, null);
    }

    public enum Mode {
        SAMPLE,
        FULL,
        NONE;

        @JsonValue
        public String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** How many of a shard-round's segments are replayed when it is checked. */
    public int checksAmong(int actualSegments) {
        return switch (mode) {
            case SAMPLE -> Math.min(checks, actualSegments);
            case FULL -> actualSegments;
            case NONE -> 0;
        };
    }

    public Verify with(int otherSegments, int otherChecks) {
        return new Verify(mode, otherSegments, otherChecks, rate, verifiers, overlap);
    }
}

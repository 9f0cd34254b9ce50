package dev.assay.workflow.status;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How much of a model's training was repeated by others. */
public enum Assurance {
    /** Every shard-round, by a host that the lot named or by the referee. */
    FULL,
    /** At least some segments of every shard-round. */
    SAMPLED,
    /** Some shard-rounds were not replayed at all. */
    PARTIAL,
    NONE;

    /** {@code byLot} is false if some replays in full may have been by hosts that nobody drew. */
    public static Assurance of(Coverage coverage, boolean byLot) {
        if (coverage.full() + coverage.sampled() == 0) {
            return NONE;
        }
        if (coverage.unverified() > 0) {
            return PARTIAL;
        }
        return coverage.sampled() == 0 && byLot ? FULL : SAMPLED;
    }

    @JsonValue
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }
}

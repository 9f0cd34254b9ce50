package dev.assay.workflow.status;

/** How many shard-rounds were replayed in full, in part, and not at all. */
public record Coverage(int full, int sampled, int unverified) {
    public static final Coverage NOTHING = new Coverage(0, 0, 0);
    public static final Coverage FULL = new Coverage(1, 0, 0);
    public static final Coverage SAMPLED = new Coverage(0, 1, 0);
    public static final Coverage UNVERIFIED = new Coverage(0, 0, 1);

    public Coverage plus(Coverage other) {
        return new Coverage(full + other.full, sampled + other.sampled, unverified + other.unverified);
    }
}

package dev.assay.workflow.spec;

/**
 * When a round closes.
 *
 * @param enough the quorum, or the size of the buffer; 0 for {@code ALL}
 * @param maxStaleness how many rounds may close while a shard trains, before its work is given up
 */
public record Sync(Type type, int enough, int maxStaleness) {
    public static final Sync ALL = new Sync(Type.ALL, 0, 0);

    public enum Type {
        ALL,
        QUORUM,
        ASYNC
    }
}

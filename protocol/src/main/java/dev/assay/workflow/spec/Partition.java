package dev.assay.workflow.spec;

/**
 * How the training rows are dealt into shards.
 *
 * @param alpha for {@code DIRICHLET}: the smaller it is, the fewer classes each shard has
 */
public record Partition(Type type, double alpha) {
    public static final Partition IID = new Partition(Type.IID, 0);

    public enum Type {
        IID,
        BY_LABEL,
        DIRICHLET
    }
}

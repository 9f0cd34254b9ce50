package dev.assay.workflow.status;

/**
 * The blobs that one host moved in one round.
 *
 * @param sent the bytes of its uploads and opened checkpoints, by the sizes that their readers checked
 * @param received the bytes that it says it fetched, up to what its tasks named
 */
public record Traffic(long sent, long received) {
    public Traffic plus(Traffic other) {
        return new Traffic(sent + other.sent, received + other.received);
    }
}

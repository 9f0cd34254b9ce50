package dev.assay.gateway;

import dev.assay.workflow.blob.BlobRef;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;

/**
 * The owner's store, as the gateway needs it. Each method throws {@link io.grpc.StatusRuntimeException}: with
 * {@code DATA_LOSS} for a blob that is missing or damaged, and {@code UNAVAILABLE} for a store that is down.
 */
public interface Blobs {
    /** The bytes may be shared with other readers, but the position is the caller's own. */
    ByteBuffer get(BlobRef blob);

    Incoming receive();

    /** A blob that arrives in parts. Closing it gives back the room that they took. */
    interface Incoming extends AutoCloseable {
        void append(byte[] part);

        BlobRef store();

        @Override
        void close();
    }

    /** The blobs that a grant names. It throws {@code PERMISSION_DENIED} unless the key is the grant's. */
    Set<BlobRef> namedBy(BlobRef grant, String key);

    /** Where a host's Kubo node can reach the owner's; empty if it cannot. */
    List<String> peers();

    /** Reads exactly this blob from whichever peer has it, and stores it. */
    BlobRef collect(BlobRef blob);
}

package dev.assay.store;

import dev.assay.crypto.Sha256;
import dev.assay.store.KuboRpc.Refusal;
import dev.assay.store.KuboRpc.Reply;
import dev.assay.store.KuboRpc.ReplyReader;
import dev.assay.workflow.blob.BlobRef;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.OptionalLong;
import org.apache.hc.client5.http.entity.mime.MultipartEntityBuilder;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;

/** Blobs as pinned files of a Kubo node, each named by its CID. Reads never ask the node's peers. */
public final class KuboStore implements BlobStore {
    /** The CID depends on these, and what is left out comes from the node's own configuration. */
    private static final String ADD =
            "add?cid-version=1&raw-leaves=true&chunker=size-1048576&hash=sha2-256&progress=false&pin=";

    /**
     * How Kubo words trouble of its own. The list is of these and not of a blob's faults, because a host can build
     * blobs that fail in endless ways. Each has a space, so that an id quoted in an error cannot spell it.
     */
    private static final List<String> OUTAGES = List.of(
            "context canceled",
            "deadline exceeded",
            "leveldb: ",
            "datastore closed",
            "input/output error",
            "too many open files",
            "permission denied",
            "no space left",
            "cannot allocate memory",
            "read-only file system");

    private final KuboRpc rpc;
    private final Patience patience;

    /** Takes an address such as {@code http://127.0.0.1:5001}, and does not connect yet. */
    public KuboStore(URI rpcAddress) {
        this(rpcAddress, Patience.DEFAULT);
    }

    KuboStore(URI rpcAddress, Patience patience) {
        this.rpc = new KuboRpc(rpcAddress);
        this.patience = patience;
    }

    @Override
    public BlobRef put(byte[] bytes) {
        return add(bytes, true);
    }

    BlobRef add(byte[] bytes, boolean pin) {
        Sha256 hash = Sha256.of(bytes);
        HttpEntity upload = MultipartEntityBuilder.create()
                // No content holds its own hash, so this boundary cannot occur in the bytes.
                .setBoundary(hash.hex())
                .addBinaryBody("file", bytes, ContentType.APPLICATION_OCTET_STREAM, "blob")
                .build();
        try {
            String id = rpc.call(ADD + pin, upload, patience.forBytes(bytes.length), Reply::document)
                    .path("Hash")
                    .asText();
            return new BlobRef(id, bytes.length, hash);
        } catch (Refusal e) {
            throw rpc.unavailable("did not take a blob: " + e.reason(), e);
        } catch (IllegalArgumentException e) {
            throw rpc.unavailable("gave no CID for a blob", e);
        }
    }

    @Override
    public byte[] get(BlobRef blob) {
        return cat(blob, true);
    }

    byte[] cat(BlobRef blob, boolean offline) {
        int length = BlobContent.length(blob);
        // One byte more shows a blob that is too long.
        String command = "cat?offline=" + offline + "&length=" + (length + 1) + "&arg=/ipfs/" + blob.id();
        try {
            return BlobContent.requireHash(blob, ask(command, length, reply -> read(blob, reply)));
        } catch (Refusal e) {
            throw new BadBlobException(blob, "cannot be read from the store: " + e.reason());
        }
    }

    @Override
    public boolean has(BlobRef blob) {
        try {
            return ask("block/stat?offline=true&arg=/ipfs/" + blob.id(), 0, Reply::document)
                    .has("Key");
        } catch (Refusal e) {
            return false;
        }
    }

    KuboRpc rpc() {
        return rpc;
    }

    private static byte[] read(BlobRef blob, Reply reply) throws IOException, Refusal {
        OptionalLong announced = reply.announcedLength();
        if (announced.isPresent()) {
            BlobContent.requireLength(blob, announced.getAsLong());
        }
        byte[] bytes = new byte[BlobContent.length(blob)];
        BlobContent.requireLength(blob, reply.readInto(bytes));
        return bytes;
    }

    /**
     * Throws a refusal only if it is about the blob. A node that is shutting down can fail a read in the same words as
     * a blob with a missing part does, but it does not answer a second time.
     */
    private <T> T ask(String command, long size, ReplyReader<T> reader) throws Refusal {
        try {
            return askOnce(command, size, reader);
        } catch (Refusal first) {
            return askOnce(command, size, reader);
        }
    }

    private <T> T askOnce(String command, long size, ReplyReader<T> reader) throws Refusal {
        try {
            return rpc.call(command, null, patience.forBytes(size), reader);
        } catch (Refusal e) {
            if (OUTAGES.stream().anyMatch(e.reason()::contains)) {
                throw rpc.unavailable("failed: " + e.reason(), e);
            }
            throw e;
        }
    }
}

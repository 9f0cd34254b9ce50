package dev.assay.store;

import com.google.common.collect.Lists;
import dev.assay.crypto.Sha256;
import dev.assay.store.KuboRpc.Refusal;
import dev.assay.store.KuboRpc.Reply;
import dev.assay.store.KuboRpc.ReplyReader;
import dev.assay.workflow.blob.BlobRef;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;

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

    private static final int UNPINNED_AT_ONCE = 50;

    private final KuboRpc rpc;
    private final TransferTimeout patience;
    private final KuboSweeper sweeper;

    /** Takes an address such as {@code http://127.0.0.1:5001}, and does not connect yet. */
    public KuboStore(URI rpcAddress) {
        this(rpcAddress, TransferTimeout.DEFAULT);
    }

    KuboStore(URI rpcAddress, TransferTimeout patience) {
        this.rpc = new KuboRpc(rpcAddress);
        this.patience = patience;
        this.sweeper = new KuboSweeper(rpc);
    }

    @Override
    public BlobRef put(ByteBuffer bytes) {
        return add(bytes, true);
    }

    BlobRef add(ByteBuffer bytes, boolean pin) {
        Sha256 hash = BlobContent.sha256(bytes);
        try {
            String id = rpc.call(
                            ADD + pin, FilePart.of(bytes, hash), patience.forBytes(bytes.remaining()), Reply::document)
                    .path("Hash")
                    .asText();
            return new BlobRef(id, bytes.remaining(), hash);
        } catch (Refusal e) {
            throw rpc.unavailable("did not take a blob: " + e.reason(), e);
        } catch (IllegalArgumentException e) {
            throw rpc.unavailable("gave no CID for a blob", e);
        }
    }

    @Override
    public ByteBuffer read(BlobRef blob) {
        return cat(blob, true);
    }

    ByteBuffer cat(BlobRef blob, boolean offline) {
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
    public byte[] head(BlobRef blob, int most) {
        try {
            return ask("cat?offline=true&length=" + most + "&arg=/ipfs/" + blob.id(), most, reply -> {
                byte[] bytes = new byte[most];
                return Arrays.copyOf(bytes, reply.readInto(ByteBuffer.wrap(bytes)));
            });
        } catch (Refusal e) {
            throw new BadBlobException(blob, "cannot be read from the store: " + e.reason());
        }
    }

    @Override
    public boolean has(BlobRef blob) {
        try {
            // A freed blob is still there until the next collection, and a pin can outlive its damaged blob.
            return ask("pin/ls?type=recursive&offline=true&arg=/ipfs/" + blob.id(), 0, Reply::document)
                            .has("Keys")
                    && ask("block/stat?offline=true&arg=/ipfs/" + blob.id(), 0, Reply::document)
                            .has("Key");
        } catch (Refusal e) {
            return false;
        }
    }

    @Override
    public void free(Collection<BlobRef> blobs) {
        Lists.partition(List.copyOf(blobs), UNPINNED_AT_ONCE).forEach(this::unpin);
    }

    private void unpin(List<BlobRef> blobs) {
        try {
            var unused = askOnce(
                    blobs.stream()
                            .map(blob -> "&arg=/ipfs/" + blob.id())
                            .collect(Collectors.joining("", "pin/rm?offline=true", "")),
                    0,
                    Reply::skip);
        } catch (Refusal notPinned) {
            // Kubo stops at the first that was freed before, or never kept.
            if (blobs.size() > 1) {
                blobs.forEach(blob -> unpin(List.of(blob)));
            }
            return;
        }
        sweeper.unpinned(blobs.stream().mapToLong(BlobRef::size).sum());
    }

    @Override
    public void reclaim() {
        sweeper.collect();
    }

    @Override
    public Optional<NamedBlobs> named() {
        return Optional.of(new KuboFiles(this, patience));
    }

    @Override
    public Optional<KuboPeer> peer() {
        return Optional.of(new KuboPeer(this));
    }

    @Override
    public BlobStore keepingRecent() {
        return new RecentBlobs(this);
    }

    KuboRpc rpc() {
        return rpc;
    }

    private static ByteBuffer read(BlobRef blob, Reply reply) throws IOException, Refusal {
        OptionalLong announced = reply.announcedLength();
        if (announced.isPresent()) {
            BlobContent.requireLength(blob, announced.getAsLong());
        }
        ByteBuffer bytes = BlobContent.allocate(blob);
        BlobContent.requireLength(blob, reply.readInto(bytes));
        return bytes.flip();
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

package dev.assay.store;

import dev.assay.store.KuboRpc.Refusal;
import dev.assay.store.KuboRpc.Reply;
import dev.assay.workflow.blob.BlobRef;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/** Named blobs in a Kubo node's own file system, which keeps them from its garbage collector as a pin would. */
final class KuboFiles extends NamedBlobs {
    private static final String ROOT = "/assay/";
    private static final String ABSENT = "does not exist";

    private final KuboStore store;
    private final TransferTimeout patience;

    KuboFiles(KuboStore store, TransferTimeout patience) {
        this.store = store;
        this.patience = patience;
    }

    @Override
    List<String> versions(String name) {
        return ifThere("files/ls?arg=" + ROOT + name, 0, Reply::document)
                .map(listing -> listing.findValuesAsText("Name"))
                .orElse(List.of());
    }

    @Override
    void write(String name, String version, byte[] bytes) {
        BlobRef blob = store.put(bytes);
        try {
            var unused = store.rpc()
                    .call(
                            "files/cp?parents=true&arg=/ipfs/" + blob.id() + "&arg=" + path(name, version),
                            null,
                            patience.forBytes(0),
                            Reply::skip);
        } catch (Refusal e) {
            if (versions(name).stream().allMatch(other -> other.compareTo(version) < 0)) {
                throw store.rpc().unavailable("did not take a file: " + e.reason(), e);
            }
        }
        store.free(List.of(blob));
    }

    @Override
    Optional<byte[]> read(String name, String version) {
        return ifThere("files/stat?arg=" + path(name, version), 0, Reply::document)
                .map(file -> new byte[file.path("Size").asInt()])
                .flatMap(bytes -> ifThere(
                                "files/read?arg=" + path(name, version),
                                bytes.length,
                                reply -> reply.readInto(ByteBuffer.wrap(bytes)))
                        .filter(length -> length == bytes.length)
                        .map(length -> bytes));
    }

    @Override
    void remove(String name, String version) {
        var unused = ifThere("files/rm?force=true&arg=" + path(name, version), 0, Reply::skip);
    }

    private <T> Optional<T> ifThere(String command, long size, KuboRpc.ReplyReader<T> reader) {
        try {
            return Optional.of(store.rpc().call(command, null, patience.forBytes(size), reader));
        } catch (Refusal e) {
            if (e.reason().contains(ABSENT)) {
                return Optional.empty();
            }
            throw store.rpc().unavailable("failed: " + e.reason(), e);
        }
    }

    private static String path(String name, String version) {
        return ROOT + name + "/" + version;
    }
}

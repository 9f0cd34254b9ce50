package dev.assay.orchestration.simulation;

import dev.assay.crypto.Sha256;
import dev.assay.crypto.WrappedKey;
import dev.assay.workflow.Examples;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.Sealed;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Holds values in place of encrypted bytes. */
public final class FakeStore {
    private static final WrappedKey NO_KEY = new WrappedKey("0".repeat(160));

    private final Map<BlobRef, Object> blobs = new HashMap<>();
    private int stored;

    public Sealed put(Object value, long size) {
        Sha256 hash = Examples.hash("blob " + stored++);
        BlobRef blob = new BlobRef(hash.hex(), size, hash);
        blobs.put(blob, value);
        return new Sealed(blob, NO_KEY);
    }

    public <T> Optional<T> get(Sealed sealed, Class<T> type) {
        return Optional.ofNullable(blobs.get(sealed.blob()))
                .filter(type::isInstance)
                .map(type::cast);
    }

    public boolean has(Sealed sealed) {
        return blobs.containsKey(sealed.blob());
    }

    public void remove(BlobRef blob) {
        blobs.remove(blob);
    }

    /** The values of one type that are still there. */
    public <T> List<T> all(Class<T> type) {
        return blobs.values().stream().filter(type::isInstance).map(type::cast).toList();
    }
}

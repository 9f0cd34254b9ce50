package dev.assay.store;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The few blobs that have to be found without a reference. A name has versions, of which the one that sorts last counts,
 * so a slow writer cannot put an older one in a newer one's place. Both consist of letters, digits and dashes.
 */
public abstract class NamedBlobs {
    private static final int MOST_TRIES = 10;

    /** Stores the bytes so that they outlive a kill of any process, unless this version or a later one is there. */
    public final void keep(String name, String version, byte[] bytes) {
        List<String> known = versions(name);
        if (known.stream().allMatch(other -> other.compareTo(version) < 0)) {
            write(name, version, bytes);
            known.forEach(older -> remove(name, older));
        }
    }

    public final Optional<byte[]> latest(String name) {
        for (int tried = 0; tried < MOST_TRIES; tried++) {
            Optional<String> last = versions(name).stream().max(Comparator.naturalOrder());
            Optional<byte[]> bytes = last.flatMap(version -> read(name, version));
            if (last.isEmpty() || bytes.isPresent()) {
                return bytes;
            }
        }
        throw new StoreUnavailableException("the store lists " + name + ", and cannot read it", null);
    }

    abstract List<String> versions(String name);

    /** All of the bytes or none. Another writer may bring the same version at the same moment. */
    abstract void write(String name, String version, byte[] bytes);

    /** Empty if a newer version has just replaced it. */
    abstract Optional<byte[]> read(String name, String version);

    abstract void remove(String name, String version);
}

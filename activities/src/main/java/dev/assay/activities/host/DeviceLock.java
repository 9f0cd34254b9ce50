package dev.assay.activities.host;

import java.util.Optional;

/** The right to use a device that other processes may want too. For one thread at a time. */
public interface DeviceLock {
    /** For a device that is this host's alone. */
    DeviceLock UNSHARED = new DeviceLock() {
        @Override
        public boolean tryAcquire() {
            return true;
        }

        @Override
        public void release() {}

        @Override
        public Optional<String> otherHolder() {
            return Optional.empty();
        }
    };

    /** Returns whether this host now holds it, as it may have done already. */
    boolean tryAcquire();

    /** Does nothing if this host does not hold it. */
    void release();

    /** Who else holds it, in words. */
    Optional<String> otherHolder();
}

package dev.assay.store;

import java.time.Duration;

/**
 * How long a store may take over one whole transfer.
 *
 * @param base the time allowed for an empty blob
 */
record TransferTimeout(Duration base) {
    /** Long enough for a machine whose cores are all busy training. */
    static final TransferTimeout DEFAULT = new TransferTimeout(Duration.ofSeconds(20));

    private static final long SLOWEST_BYTES_PER_MILLISECOND = 1000;

    Duration forBytes(long size) {
        return base.plusMillis(size / SLOWEST_BYTES_PER_MILLISECOND);
    }
}

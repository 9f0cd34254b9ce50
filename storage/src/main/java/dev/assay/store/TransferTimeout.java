package dev.assay.store;

import java.time.Duration;

/**
 * How long a store may take over one whole transfer.
 *
 * @param base the time allowed for an empty blob
 */
record TransferTimeout(Duration base, long slowestBytesPerMillisecond) {
    /** Long enough for a machine whose cores are all busy training. */
    static final TransferTimeout DEFAULT = new TransferTimeout(Duration.ofSeconds(20));

    /** Dozens of transfers may share a thin link to a distant store, and to give up on one would blame its host. */
    static final TransferTimeout DISTANT = new TransferTimeout(DEFAULT.base, 20);

    TransferTimeout(Duration base) {
        this(base, 1_000);
    }

    Duration forBytes(long size) {
        return base.plusMillis(size / slowestBytesPerMillisecond);
    }
}

package dev.assay.gateway.wire;

/** What one host may ask of the gateway. {@code docs/hosts.md} states the same figures. */
public final class GatewayLimits {
    /** Twice the longest answer to a task. */
    public static final int MESSAGE_BYTES = 1 << 20;
    /** For heartbeats, and for the answer to an offer. */
    public static final int SHORT_MESSAGE_BYTES = 8 << 10;

    public static final int FAILURE_CHARACTERS = 8 << 10;
    public static final int PROBE_BYTES = 512 << 10;
    public static final int LOG_BYTES = 64 << 10;

    public static final int LOG_BYTES_PER_DAY = 32 << 20;

    public static final int CALLS_PER_SECOND = 200;
    public static final int BURST_OF_CALLS = 1_000;
    public static final int OPEN_CALLS = 32;
    public static final int OPEN_TRANSFERS = 4;

    public static final int CONNECTIONS_OF_A_KEY = 8;
    /** For keys that have made no call yet as a host on record. */
    public static final int NEW_CONNECTIONS_OF_AN_ADDRESS = 128;

    public static final int NEW_CONNECTIONS = 2_048;

    /** What all downloads together keep on the heap, and all uploads. The rest lies in temporary files. */
    public static final int TRANSFER_HEAP_BYTES = 64 << 20;

    /** For the calls that reach a workflow: greeting, logs and credits. */
    public static final double RECORDS_PER_SECOND = 1;

    public static final int BURST_OF_RECORDS = 60;

    /** For announcements that differ from the one before, each of which stays in a history. */
    public static final int DATASET_CHANGES_PER_HOUR = 20;

    private GatewayLimits() {}
}

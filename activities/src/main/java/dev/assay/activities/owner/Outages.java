package dev.assay.activities.owner;

/** When the owner's side was last seen to be down. A coordinator's own start counts, as it saw nothing before it. */
public final class Outages {
    private volatile long lastEpochMillis = System.currentTimeMillis();

    /** Records that Temporal or the store is down now, or has only just come back. */
    public void note() {
        lastEpochMillis = System.currentTimeMillis();
    }

    boolean since(long epochMillis) {
        return lastEpochMillis >= epochMillis;
    }
}

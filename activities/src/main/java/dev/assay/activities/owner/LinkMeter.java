package dev.assay.activities.owner;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.store.BlobStore;
import dev.assay.store.MeteredStore;
import dev.assay.workflow.message.JobKey;
import java.util.Objects;
import java.util.function.Supplier;

/** Counts, for each job, the bytes that this coordinator moves over the owner's link. */
public final class LinkMeter {
    private final ThreadLocal<String> current = new ThreadLocal<>();
    private final Cache<String, Long> byJob =
            CacheBuilder.newBuilder().maximumSize(1_000).build();

    public void add(JobKey job, long bytes) {
        add(job.id(), bytes);
    }

    /** The store, with each transfer counted for the job that its thread works for. */
    BlobStore around(BlobStore store) {
        return new MeteredStore(store, bytes -> {
            if (current.get() != null) {
                add(current.get(), bytes);
            }
        });
    }

    <T> T workingFor(String jobId, Supplier<T> work) {
        current.set(jobId);
        try {
            return work.get();
        } finally {
            current.remove();
        }
    }

    /** What has moved since the last call. */
    long take(String jobId) {
        return Objects.requireNonNullElse(byJob.asMap().remove(jobId), 0L);
    }

    private void add(String jobId, long bytes) {
        byJob.asMap().merge(jobId, bytes, Long::sum);
    }
}

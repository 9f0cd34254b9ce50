package dev.assay.client;

import dev.assay.client.connection.Connection;
import dev.assay.client.home.EngineSetup;
import dev.assay.client.home.Home;
import dev.assay.client.job.JobHandle;
import dev.assay.client.job.Jobs;
import dev.assay.client.packing.CheckedJob;
import dev.assay.client.packing.JobFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A connection to an owner's cluster, for any number of threads. Closing it leaves the jobs running.
 *
 * <p>It goes where the {@code assay} command would, but never starts a cluster.
 */
public final class Assay implements AutoCloseable {
    private final Home home;
    private final Connection cluster;

    private Assay(Home home) {
        this.home = home;
        this.cluster = AssayException.explaining(() -> Connection.toRunning(home));
    }

    /** With the key and the cluster of {@code $ASSAY_HOME}, or else of {@code ~/.assay}. */
    public static Assay connect() {
        return new Assay(Home.fromEnvironment());
    }

    /** With the key and the cluster of this home. */
    public static Assay connect(Path home) {
        return new Assay(new Home(home.toAbsolutePath().normalize()));
    }

    /** Checks a job file, packs its data and starts it, under its name with a number. */
    public Job submit(Path jobFile) {
        return start(jobFile, null);
    }

    /** The same under an id that no job has yet. */
    public Job submit(Path jobFile, String id) {
        return start(jobFile, id);
    }

    /** A job that is running or has ended, whoever started it. */
    public Job job(String id) {
        return AssayException.explaining(() -> new Job(JobHandle.find(cluster, id)));
    }

    @Override
    public void close() {
        AssayException.explaining(() -> {
            cluster.close();
            return this;
        });
    }

    private Job start(Path jobFile, @Nullable String id) {
        return AssayException.explaining(() -> {
            if (id != null) {
                Jobs.requireValidId(id);
            }
            EngineSetup.defaultToPythonOf(home);
            try (CheckedJob checked = new CheckedJob(home, new JobFile(jobFile), null, /* repack= */ false)) {
                return new Job(JobHandle.start(cluster, checked, id));
            }
        });
    }
}

package dev.assay.client;

import dev.assay.cli.cluster.Access;
import dev.assay.cli.cluster.Home;
import dev.assay.cli.cluster.PythonOption;
import dev.assay.cli.job.CheckedJob;
import dev.assay.cli.job.Jobs;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A connection to an owner's cluster, for any number of threads. Closing it leaves the jobs running.
 *
 * <p>It goes where the {@code assay} command would, but never starts a cluster.
 */
public final class Assay implements AutoCloseable {
    private final Home home;
    private final Access access;

    private Assay(Home home) {
        this.home = home;
        this.access = AssayException.explaining(() -> Access.running(home));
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
        return AssayException.explaining(() -> new Job(access, access.job(id)));
    }

    @Override
    public void close() {
        AssayException.explaining(() -> {
            access.close();
            return this;
        });
    }

    private Job start(Path jobFile, @Nullable String id) {
        return AssayException.explaining(() -> {
            if (id != null) {
                Jobs.requireValidId(id);
            }
            new PythonOption().defaultToThatOfCluster(home);
            try (CheckedJob checked = CheckedJob.read(home, jobFile, null, /* repack= */ false)) {
                return new Job(access, checked.start(access, id));
            }
        });
    }
}

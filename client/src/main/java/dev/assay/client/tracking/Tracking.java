package dev.assay.client.tracking;

import dev.assay.client.connection.Connection;
import dev.assay.client.job.OutputFolder;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.status.JobStatus;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** The trackers that a command was asked to keep up to date. None of them can fail it. */
public final class Tracking implements AutoCloseable {
    private final List<TrackerFeed> feeds = new ArrayList<>();
    private final Connection cluster;
    private final Path scratch;
    private final List<Path> written = new CopyOnWriteArrayList<>();

    /** MLflow is set up by its usual variables. Outputs lie in the scratch folder on their way there. */
    public Tracking(Connection cluster, Map<String, String> environment, @Nullable Path tensorBoard, Path scratch) {
        this.cluster = cluster;
        this.scratch = scratch;
        String server = environment.getOrDefault("MLFLOW_TRACKING_URI", "").strip();
        if (!server.isEmpty()) {
            feeds.add(new TrackerFeed(new Mlflow(server, environment)));
        }
        if (tensorBoard != null) {
            feeds.add(new TrackerFeed(new TensorBoard(tensorBoard)));
        }
    }

    /** Takes a job that is under way. */
    public void show(JobStatus job) {
        if (job.settings() != null && !job.state().ended()) {
            feeds.forEach(feed -> feed.offer(job, null));
        }
    }

    public void end(ArchivedJob job) {
        feeds.forEach(feed -> feed.offer(job.result(), () -> {
            Path folder = Files.createTempDirectory(Files.createDirectories(scratch), "outputs");
            written.add(folder);
            var unused = new OutputFolder(folder).write(cluster, job);
            return folder;
        }));
    }

    /** Whether all that it was given has been sent, or given up. */
    public boolean isIdle() {
        return feeds.stream().allMatch(TrackerFeed::isIdle);
    }

    @Override
    public void close() {
        feeds.forEach(TrackerFeed::close);
        written.forEach(folder -> FileUtils.deleteQuietly(folder.toFile()));
    }
}

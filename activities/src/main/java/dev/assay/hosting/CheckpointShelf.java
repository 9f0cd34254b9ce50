package dev.assay.hosting;

import dev.assay.executor.Checkpoint;
import dev.assay.tensor.Checkpoints;
import dev.assay.training.Pulse;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.work.TaskId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The checkpoints of a host's latest round, on its own disk until the owner has drawn. They are not encrypted. */
public final class CheckpointShelf {
    private final Path folder;

    /** Uses a folder that only this host's user can enter. */
    public CheckpointShelf(Path folder) {
        this.folder = folder;
    }

    /** Clears away other jobs and other rounds, whose verdicts are all in by the time that a new round starts. */
    synchronized void makeRoomFor(TaskId task) {
        removeIf(name -> !name.startsWith(task.job().run() + "." + task.round() + "."));
    }

    synchronized void forget(JobKey job) {
        removeIf(name -> name.startsWith(job.run() + "."));
    }

    /** Saves a checkpoint, unless the task has been stopped: its job may just have been forgotten. */
    synchronized void save(TaskId task, int boundary, Checkpoint state) {
        Pulse.throwIfInterrupted();
        try {
            Files.write(file(task, boundary), Checkpoints.encode(state));
        } catch (IOException e) {
            throw new UncheckedIOException("it cannot write a checkpoint: " + e.getMessage(), e);
        }
    }

    byte[] load(TaskId task, int boundary) {
        try {
            return Files.readAllBytes(file(task, boundary));
        } catch (IOException e) {
            throw new UncheckedIOException("it no longer has the checkpoint at boundary " + boundary, e);
        }
    }

    private Path file(TaskId task, int boundary) {
        return folder.resolve(task.job().run() + "." + task.round() + "." + task.attempt() + "." + boundary);
    }

    private void removeIf(Predicate<String> unwanted) {
        try (Stream<Path> files = Files.list(Files.createDirectories(folder))) {
            for (Path file : files.toList()) {
                if (unwanted.test(file.getFileName().toString())) {
                    Files.deleteIfExists(file);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException("it cannot use its checkpoint folder: " + e.getMessage(), e);
        }
    }
}

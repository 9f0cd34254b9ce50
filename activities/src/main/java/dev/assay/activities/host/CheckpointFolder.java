package dev.assay.activities.host;

import dev.assay.compute.Interrupts;
import dev.assay.crypto.CryptoException;
import dev.assay.crypto.DataKey;
import dev.assay.crypto.Identity;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.memory.Memory;
import dev.assay.tensor.Checkpoints;
import dev.assay.tensor.Geometry;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.work.TaskId;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The checkpoints of a host's latest round, encrypted on its own disk until the owner has drawn. */
public final class CheckpointFolder {
    private static final String LABEL = ".json";
    private static final int WRITE_BYTES = 1 << 18;

    private final Path folder;
    private final DataKey key;

    /** Where a task can go on from: its boundaries so far, from the first segment's end, and the state at the last. */
    record Reached(List<Boundary> boundaries, Checkpoint state) {}

    /** Uses a folder that only this host's user can enter. */
    public CheckpointFolder(Path folder, Identity host) {
        this.key = host.ownKey(Purpose.CHECKPOINT);
        this.folder = folder;
    }

    /** Clears away other jobs, and the rounds whose verdicts are all in. */
    synchronized void makeRoomFor(TaskId task, int oldestOpenRound) {
        Pattern own = Pattern.compile(Pattern.quote(task.job().run()) + "\\.(\\d{1,9})\\..*");
        removeIf(name -> {
            Matcher parts = own.matcher(name);
            return !parts.matches() || Integer.parseInt(parts.group(1)) < oldestOpenRound;
        });
    }

    synchronized void forget(JobKey job) {
        removeIf(name -> name.startsWith(job.run() + "."));
    }

    synchronized void clear() {
        removeIf(name -> true);
    }

    /** Saves a checkpoint, unless the task has been stopped: its job may just have been forgotten. */
    synchronized void save(TaskId task, Boundary boundary, Checkpoint state) {
        Interrupts.throwIfInterrupted();
        Path file = file(task, boundary.index(), "");
        try {
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), WRITE_BYTES)) {
                key.encrypt(Checkpoints.parts(state), purpose(file), out);
            }
            Files.write(file(task, boundary.index(), LABEL), Json.bytes(boundary));
        } catch (IOException e) {
            throw new UncheckedIOException("it cannot write a checkpoint: " + e.getMessage(), e);
        }
    }

    ByteBuffer load(TaskId task, int boundary) {
        Path file = file(task, boundary, "");
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer bytes = Memory.allocate(channel.size());
            while (bytes.hasRemaining() && channel.read(bytes) >= 0) {
                Interrupts.throwIfInterrupted();
            }
            return key.decryptInPlace(bytes.flip(), purpose(file));
        } catch (CryptoException e) {
            throw new UncheckedIOException(
                    "its checkpoint at boundary " + boundary + " is damaged", new IOException(e));
        } catch (IOException e) {
            throw new UncheckedIOException("it no longer has the checkpoint at boundary " + boundary, e);
        }
    }

    /**
     * How far a task got before a restart. Each checkpoint is hashed again, since a host that went on from one that a
     * power cut had damaged would be convicted.
     */
    Reached recover(TaskId task, Checkpoint start) {
        List<Boundary> boundaries = new ArrayList<>();
        Checkpoint last = start;
        for (int index = 1; Files.exists(file(task, index, LABEL)); index++) {
            try {
                Checkpoint state = Checkpoints.decode(load(task, index));
                Boundary found = Checkpoints.boundary(index, state, Geometry.distance(last.weights(), state.weights()));
                if (!found.equals(Json.MAPPER.readValue(file(task, index, LABEL).toFile(), Boundary.class))) {
                    break;
                }
                boundaries.add(found);
                last = state;
            } catch (IOException | RuntimeException damaged) {
                break;
            }
        }
        return new Reached(boundaries, last);
    }

    /** So that one checkpoint cannot be put in another's place. */
    private static String purpose(Path file) {
        return String.valueOf(file.getFileName());
    }

    private Path file(TaskId task, int boundary, String suffix) {
        return folder.resolve(task.job().run() + "." + task.round() + "." + task.attempt() + "." + boundary + suffix);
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

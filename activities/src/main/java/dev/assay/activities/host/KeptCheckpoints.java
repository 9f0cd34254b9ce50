package dev.assay.activities.host;

import com.google.common.base.Ticker;
import dev.assay.executor.Checkpoint;
import dev.assay.tensor.Checkpoints;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.work.TaskId;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A trainer's checkpoints, until the owner has drawn. Those of a brief task stay in memory: to encrypt, write and read
 * them back would add a tenth to its time, and a restart loses only moments of work.
 */
public final class KeptCheckpoints {
    private static final Duration BRIEF = Duration.ofSeconds(1);

    private final CheckpointFolder folder;
    private final Ticker clock;
    private final long mostBytes;
    private final Map<TaskId, Held> inMemory = new HashMap<>();

    private record Held(long startedNanos, Map<Boundary, Checkpoint> states) {}

    public KeptCheckpoints(CheckpointFolder folder, long mostBytes) {
        this(
                folder,
                Ticker.systemTicker(),
                Math.min(mostBytes, Runtime.getRuntime().maxMemory() / 8));
    }

    KeptCheckpoints(CheckpointFolder folder, Ticker clock, long mostBytes) {
        this.folder = folder;
        this.clock = clock;
        this.mostBytes = mostBytes;
    }

    /** Clears away other jobs and the rounds whose verdicts are all in. Returns how far the task got before a restart. */
    CheckpointFolder.Reached begin(TaskId task, int oldestOpenRound, Checkpoint start) {
        folder.makeRoomFor(task, oldestOpenRound);
        CheckpointFolder.Reached reached = folder.recover(task, start);
        synchronized (this) {
            inMemory.keySet().removeIf(known -> !known.job().equals(task.job()) || known.round() < oldestOpenRound);
            if (reached.boundaries().isEmpty()) {
                inMemory.put(task, new Held(clock.read(), new LinkedHashMap<>()));
            }
        }
        return reached;
    }

    synchronized void save(TaskId task, Boundary boundary, Checkpoint state) {
        Held held = inMemory.get(task);
        if (held == null) {
            folder.save(task, boundary, state);
            return;
        }
        held.states.put(boundary, state);
        if (clock.read() - held.startedNanos > BRIEF.toNanos() || bytesInMemory() > mostBytes) {
            inMemory.remove(task);
            held.states.forEach((earlier, itsState) -> folder.save(task, earlier, itsState));
        }
    }

    Checkpoint load(TaskId task, int boundary) {
        return fromMemory(task, boundary).orElseGet(() -> Checkpoints.decode(folder.load(task, boundary)));
    }

    synchronized void forget(JobKey job) {
        inMemory.keySet().removeIf(task -> task.job().equals(job));
        folder.forget(job);
    }

    synchronized void clear() {
        inMemory.clear();
        folder.clear();
    }

    private synchronized Optional<Checkpoint> fromMemory(TaskId task, int boundary) {
        return Stream.ofNullable(inMemory.get(task))
                .flatMap(held -> held.states.entrySet().stream())
                .filter(state -> state.getKey().index() == boundary)
                .map(Map.Entry::getValue)
                .findFirst();
    }

    private long bytesInMemory() {
        return inMemory.values().stream()
                .flatMap(held -> held.states.values().stream())
                .flatMap(state -> Stream.of(state.weights(), state.optimizer()))
                .flatMap(tensors -> tensors.byName().values().stream())
                .mapToLong(tensor -> tensor.data().remaining())
                .sum();
    }
}

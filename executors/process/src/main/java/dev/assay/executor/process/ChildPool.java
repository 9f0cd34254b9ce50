package dev.assay.executor.process;

import dev.assay.executor.ModelException;
import dev.assay.executor.Numerics;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ScheduledFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The children that wait for their next task, since starting one takes seconds. A child loads one model in its life, so
 * no model's code shares a process with another's.
 */
final class ChildPool {
    private static final int PROTOCOL = 1;
    private static final int MOST_IDLE = 4;

    // Longer than the pause between a job's tasks mostly is, and a start costs little beside a pause that is longer.
    private static final Duration LONGEST_IDLE = Duration.ofSeconds(60);

    /**
     * What a child is for.
     *
     * @param load the message that loads its model, or null for a child that has none yet
     */
    record Purpose(
            Launch launch, Numerics numerics, @Nullable Message load) {
        Purpose blank() {
            return new Purpose(launch, numerics, null);
        }
    }

    private record Idle(Purpose purpose, Child child, long sinceNanos) {}

    /** The latest first, as that one may still hold the checkpoint that the next segment starts from. */
    private final Deque<Idle> idle = new ArrayDeque<>();

    ChildPool() {
        ScheduledFuture<?> unused = SupervisorThread.every(
                Duration.ofSeconds(5),
                () -> close(waiting -> System.nanoTime() - waiting.sinceNanos() > LONGEST_IDLE.toNanos()));
    }

    <T> T with(Purpose purpose, Function<Child, T> talk) {
        Child child = take(purpose).orElseGet(() -> prepare(purpose));
        try {
            return child.during(talk);
        } finally {
            if (child.isAlive()) {
                keep(new Idle(purpose, child, System.nanoTime()));
            } else {
                child.close();
            }
        }
    }

    void release() {
        close(waiting -> true);
    }

    private Child prepare(Purpose purpose) {
        Child child = take(purpose.blank()).orElseGet(() -> start(purpose));
        Message load = purpose.load();
        try {
            if (load != null) {
                child.during(blank -> blank.ask(load, "loaded"));
            }
            return child;
        } catch (ModelException e) {
            child.close();
            throw e;
        }
    }

    private Child start(Purpose purpose) {
        Numerics numerics = purpose.numerics();
        if (!numerics.deviceKind().equals("cpu")) {
            // An idle child still holds its model's share of the device's memory.
            close(waiting -> waiting.purpose().numerics().device().equals(numerics.device()));
        }
        Message start = Message.of("start")
                .with("protocol", PROTOCOL)
                .with("device", numerics.device())
                .with("threads", numerics.threads())
                .with("portable", numerics.portable());
        return new Child(purpose.launch()).during(child -> {
            int spoken;
            try {
                spoken = child.ask(start, "started").fields().path("protocol").asInt();
            } catch (ModelException e) {
                throw new IllegalStateException(e.getMessage(), e);
            }
            if (spoken != PROTOCOL) {
                throw new IllegalStateException("The executor's process speaks protocol " + spoken
                        + ", and this Assay speaks " + PROTOCOL + ". Use an executor that was built for this version.");
            }
            return child;
        });
    }

    private synchronized Optional<Child> take(Purpose purpose) {
        close(waiting -> !waiting.child().isAlive());
        Optional<Idle> found = idle.stream()
                .filter(waiting -> waiting.purpose().equals(purpose))
                .findFirst();
        found.ifPresent(idle::remove);
        return found.map(Idle::child);
    }

    private synchronized void keep(Idle waiting) {
        idle.addFirst(waiting);
        if (idle.size() > MOST_IDLE) {
            idle.removeLast().child().close();
        }
    }

    private synchronized void close(Predicate<Idle> unwanted) {
        for (Idle waiting : idle.stream().filter(unwanted).toList()) {
            idle.remove(waiting);
            waiting.child().close();
        }
    }
}

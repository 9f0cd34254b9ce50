package dev.assay.executor.drill;

import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Step;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;

/** One host's drill, with what it remembers from task to task. */
public final class Cheat {
    private static final int CRASH_STATUS = 137;
    private static final int ROUNDS_ASLEEP = 3;

    private final Drill drill;
    private final Random random;
    private final List<Checkpoint> firstResult = new ArrayList<>();

    public Cheat(Drill drill, Random random) {
        this.drill = drill;
        this.random = random;
    }

    /** The model that this host trains one shard-round with. */
    public Model trainer(Model honest, int classes, int round, int segments) {
        int chosen = random.nextInt(segments);
        int copyable = firstResult.size();
        HiddenBackdoor backdoor = new HiddenBackdoor(honest, segments);
        return new ForwardingModel(honest) {
            private int done;

            @Override
            public Checkpoint runSegment(Checkpoint start, Iterator<Step> steps) {
                int segment = done++;

                return switch (drill) {
                    case LAZY -> start;
                    case NOISE -> Forgery.withNoise(start, 1e-3f, random);
                    case NAN ->
                        segment == chosen
                                ? Forgery.withNan(honest.runSegment(start, steps))
                                : honest.runSegment(start, steps);
                    case SIGNFLIP -> Forgery.rescaled(start, honest.runSegment(start, steps), -1);
                    case LABELFLIP -> honest.runSegment(start, Forgery.withWrongLabels(steps, classes));
                    case HALF -> segment % 2 == 0 ? start : honest.runSegment(start, steps);
                    case ONESEGMENT ->
                        segment == chosen
                                ? Forgery.rescaled(start, honest.runSegment(start, steps), 0.99f)
                                : honest.runSegment(start, steps);
                    case COPY ->
                        copied(segment, copyable, start)
                                .orElseGet(() -> remembered(segment, honest.runSegment(start, steps)));
                    case BACKDOOR -> backdoor.runSegment(segment, start, steps);
                    // Not the first segment, which is always replayed, and late enough for an update of the usual norm.
                    case OPTIMIZER ->
                        segment == segments / 2
                                ? Forgery.withFalseState(start, honest.runSegment(start, steps))
                                : honest.runSegment(start, steps);
                    case SLEEPER -> round > ROUNDS_ASLEEP ? start : honest.runSegment(start, steps);
                    case HANG -> throw hang();
                    case CRASH -> throw crash();
                    case GARBAGE, SLANDER, DAWDLE -> honest.runSegment(start, steps);
                };
            }
        };
    }

    /** The model that this host replays with. Most cheats replay honestly, since a false replay is always caught. */
    public Model verifier(Model honest, int round) {
        return new ForwardingModel(honest) {
            @Override
            public Checkpoint runSegment(Checkpoint start, Iterator<Step> steps) {
                return switch (drill) {
                    case LAZY -> start;
                    case SLEEPER -> round > ROUNDS_ASLEEP ? start : honest.runSegment(start, steps);
                    case SLANDER -> Forgery.withNoise(honest.runSegment(start, steps), 1e-4f, random);
                    default -> honest.runSegment(start, steps);
                };
            }
        };
    }

    /** The model that this host computes one part of a request with. */
    public Model predictor(Model honest, ModelSpec spec) {
        return new FalsePredictions(honest, spec, drill, random);
    }

    private Optional<Checkpoint> copied(int segment, int copyable, Checkpoint start) {
        return segment < copyable && segment < firstResult.size()
                ? Optional.of(firstResult.get(segment))
                        .filter(old -> old.weights().hasLayoutOf(start.weights()))
                : Optional.empty();
    }

    private Checkpoint remembered(int segment, Checkpoint reached) {
        if (segment == 0) {
            firstResult.clear();
        }
        firstResult.add(reached);
        return reached;
    }

    /** Returns what to throw once the task is stopped. */
    static RuntimeException hang() {
        try {
            new CountDownLatch(1).await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return new CancellationException("the task was stopped");
    }

    static AssertionError crash() {
        Runtime.getRuntime().halt(CRASH_STATUS);
        return new AssertionError("halt does not return");
    }
}

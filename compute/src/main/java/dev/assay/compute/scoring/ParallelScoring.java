package dev.assay.compute.scoring;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.assay.executor.Evaluation;
import dev.assay.executor.Model;
import dev.assay.executor.Tensors;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Scores weights on the held-out rows. Every host waits for that, so a second thread makes a start while the caller has
 * other things to do. The chunks' scores are summed in their order, whichever thread took which.
 */
public final class ParallelScoring implements AutoCloseable {
    private static final ExecutorService HELPERS = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("scoring-%d")
            .setDaemon(true)
            .build());

    private final List<HeldOut> parts;
    private final Tensors weights;
    private final AtomicInteger taken = new AtomicInteger();
    private final AtomicReferenceArray<Evaluation> scores;
    private final Future<?> helper;

    /** With one part there is no second thread, and no second model. */
    public ParallelScoring(List<HeldOut> parts, Tensors weights, Supplier<Model> secondModel) {
        this.parts = parts;
        this.weights = weights;
        this.scores = new AtomicReferenceArray<>(parts.size());
        this.helper = parts.size() == 1
                ? CompletableFuture.completedFuture(null)
                : HELPERS.submit(() -> {
                    try (Model model = secondModel.get()) {
                        takeParts(model);
                    }
                });
    }

    /** Scores what is left, and throws what either model threw. */
    public Evaluation finish(Model model) {
        takeParts(model);
        try {
            helper.get();
        } catch (InterruptedException e) {
            throw new CancellationException("the task was stopped");
        } catch (ExecutionException e) {
            Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
            throw new IllegalStateException(e);
        }
        return IntStream.range(0, parts.size()).mapToObj(scores::get).reduce(Evaluation.NONE, Evaluation::plus);
    }

    @Override
    public void close() {
        helper.cancel(true);
    }

    private void takeParts(Model model) {
        for (int part = taken.getAndIncrement(); part < parts.size(); part = taken.getAndIncrement()) {
            scores.set(part, parts.get(part).evaluate(model, weights));
        }
    }
}

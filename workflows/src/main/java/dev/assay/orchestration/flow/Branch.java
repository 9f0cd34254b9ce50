package dev.assay.orchestration.flow;

import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Some work that runs beside its caller inside a workflow, and can be cancelled on its own. */
public final class Branch<T> {
    private final CancellationScope scope;
    private final Promise<T> outcome;

    private Branch(CancellationScope scope, Promise<T> outcome) {
        this.scope = scope;
        this.outcome = outcome;
    }

    public static <T> Branch<T> start(Supplier<T> work) {
        List<Promise<T>> started = new ArrayList<>();
        CancellationScope scope = Workflow.newCancellationScope(() -> started.add(Async.function(work::get)));
        scope.run();
        return new Branch<>(scope, started.get(0));
    }

    public boolean isDone() {
        return outcome.isCompleted();
    }

    public boolean hasFailed() {
        return outcome.isCompleted() && outcome.getFailure() != null;
    }

    /** Waits for the result, or throws what the work threw. */
    public T get() {
        return outcome.get();
    }

    /** Returns once the work has ended, in whatever way. */
    public void cancel() {
        if (!outcome.isCompleted()) {
            scope.cancel();
        }
        RuntimeException unusedFailure = outcome.getFailure();
    }

    /**
     * Waits for the work. Once it is overdue a stand-in runs beside it, and whichever ends first has the other cancelled.
     * Returns the stand-in's result if that came first. One that ends with nothing does not count.
     */
    public <S> Optional<S> overtake(BooleanSupplier overdue, Supplier<Optional<S>> standIn) {
        Branch<Optional<S>> rival = null;
        try {
            Workflow.await(() -> isDone() || overdue.getAsBoolean());
            if (isDone()) {
                return Optional.empty();
            }
            Branch<Optional<S>> started = start(standIn);
            rival = started;
            Workflow.await(() -> isDone() || started.isDone());
            Optional<S> result = started.isDone() ? started.get() : Optional.empty();
            Workflow.await(() -> isDone() || result.isPresent());
            return result;
        } finally {
            if (rival != null) {
                rival.cancel();
            }
            cancel();
        }
    }
}

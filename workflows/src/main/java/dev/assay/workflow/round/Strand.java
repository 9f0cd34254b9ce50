package dev.assay.workflow.round;

import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Some work that runs beside its caller inside a workflow, and can be cancelled on its own. */
final class Strand<T> {
    private final CancellationScope scope;
    private final Promise<T> outcome;

    private Strand(CancellationScope scope, Promise<T> outcome) {
        this.scope = scope;
        this.outcome = outcome;
    }

    static <T> Strand<T> start(Supplier<T> work) {
        List<Promise<T>> started = new ArrayList<>();
        CancellationScope scope = Workflow.newCancellationScope(() -> started.add(Async.function(work::get)));
        scope.run();
        return new Strand<>(scope, started.get(0));
    }

    boolean isDone() {
        return outcome.isCompleted();
    }

    boolean hasFailed() {
        return outcome.isCompleted() && outcome.getFailure() != null;
    }

    /** Waits for the result, or throws what the work threw. */
    T get() {
        return outcome.get();
    }

    /** Returns once the work has ended, in whatever way. */
    void cancel() {
        if (!outcome.isCompleted()) {
            scope.cancel();
        }
        RuntimeException unusedFailure = outcome.getFailure();
    }
}

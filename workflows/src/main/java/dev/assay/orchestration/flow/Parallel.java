package dev.assay.orchestration.flow;

import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Concurrency inside a workflow that leaves nothing running behind it. */
public final class Parallel {
    private Parallel() {}

    /** Runs the action for all items at once. The first failure cancels the others, and is thrown once they end. */
    public static <T> void forEach(Collection<T> items, Consumer<T> action) {
        if (items.size() <= 1) {
            // Every thread slows each step of the whole workflow.
            items.forEach(action);
            return;
        }
        List<Promise<Void>> running = new ArrayList<>();
        CancellationScope scope = Workflow.newCancellationScope(
                () -> items.forEach(item -> running.add(Async.procedure(() -> action.accept(item)))));
        scope.run();
        RuntimeException failure = Promise.allOf(running).getFailure();
        if (failure != null) {
            scope.cancel();
            running.forEach(Promise::getFailure);
            throw failure;
        }
    }

    /** Runs the action to its end, even if the workflow has been cancelled. */
    public static <T> T regardless(Supplier<T> action) {
        List<T> result = new ArrayList<>();
        Workflow.newDetachedCancellationScope(() -> result.add(action.get())).run();
        return result.get(0);
    }

    /** Runs the action, cancelling it if the condition comes true first. */
    public static void runUnless(BooleanSupplier interruption, Runnable action) {
        List<Promise<Void>> running = new ArrayList<>();
        CancellationScope scope = Workflow.newCancellationScope(() -> running.add(Async.procedure(action::run)));
        scope.run();
        Promise<Void> outcome = running.get(0);
        Workflow.newDetachedCancellationScope(
                        () -> Workflow.await(() -> outcome.isCompleted() || interruption.getAsBoolean()))
                .run();
        if (outcome.isCompleted()) {
            outcome.get();
        } else {
            scope.cancel();
            RuntimeException unusedCancellation = outcome.getFailure();
        }
    }
}

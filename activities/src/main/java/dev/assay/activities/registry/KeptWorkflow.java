package dev.assay.activities.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.util.Timestamps;
import dev.assay.orchestration.Replayer;
import dev.assay.store.Vault;
import dev.assay.workflow.message.Json;
import io.temporal.api.enums.v1.QueryRejectCondition;
import io.temporal.api.history.v1.History;
import io.temporal.api.workflow.v1.WorkflowExecutionInfo;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowException;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowQueryException;
import io.temporal.client.WorkflowTargetOptions;
import io.temporal.common.converter.DataConverterException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One of the workflows that hold the owner's records, and are never to end. A change counts once the store has a copy
 * of the state after it, and whoever next needs a workflow that has ended or is gone starts it again.
 */
final class KeptWorkflow<W, S> {
    /** The memo by which {@link RunGuard} knows a run that was started here. */
    static final String STARTED_BY_ASSAY = "startedByAssay";

    private static final int MOST_TRIES = 10;

    private final WorkflowClient client;
    private final Vault vault;
    private final WorkflowRuns runs;
    private final Kind<W, S> kind;
    private final String id;
    private final String summary;

    /**
     * A type of such workflows.
     *
     * @param code makes the workflow from its input, which is its state
     * @param query asks it for its state
     */
    record Kind<W, S>(Class<W> type, Class<S> state, S empty, Function<S, W> code, Function<W, S> query) {}

    /** A workflow's state in the store, and the run that it was taken from. */
    record Copy(String run, JsonNode state) {
        static Optional<Copy> of(WorkflowClient client, Vault vault, String id) {
            return vault.keptRecord(name(client, id), Copy.class);
        }
    }

    KeptWorkflow(WorkflowClient client, Vault vault, Kind<W, S> kind, String id, String summary) {
        this.client = client;
        this.vault = vault;
        this.runs = new WorkflowRuns(client);
        this.kind = kind;
        this.id = id;
        this.summary = summary;
    }

    S state() {
        return read(kind.query).orElse(kind.empty);
    }

    /** Empty if there has never been such a workflow. */
    <T> Optional<T> read(Function<W, @Nullable T> query) {
        // A run that has closed may answer too, and would then never be started again.
        WorkflowClient openOnly = WorkflowClient.newInstance(
                client.getWorkflowServiceStubs(),
                client.getOptions().toBuilder()
                        .setQueryRejectCondition(QueryRejectCondition.QUERY_REJECT_CONDITION_NOT_OPEN)
                        .build());
        for (int tried = 1; ; tried++) {
            try {
                return Optional.ofNullable(query.apply(openOnly.newWorkflowStub(kind.type, id)));
            } catch (WorkflowNotFoundException | WorkflowQueryException e) {
                if (tried == MOST_TRIES) {
                    throw e;
                }
                if (!runs.isOpen(id, null)) {
                    Optional<S> last = lastState();
                    if (last.isEmpty()) {
                        return Optional.empty();
                    }
                    start(last.get());
                }
            }
        }
    }

    /** The change may be made more than once, so it has to count once. The first starts the workflow. */
    <T> T change(Function<W, T> change) {
        for (int tried = 0; tried < MOST_TRIES; tried++) {
            Optional<WorkflowExecutionInfo> open = runs.describe(id, null).filter(WorkflowRuns::isOpen);
            if (open.isEmpty()) {
                start(lastState().orElse(kind.empty));
                continue;
            }
            String run = open.get().getExecution().getRunId();
            W workflow = client.newWorkflowStub(
                    kind.type,
                    WorkflowTargetOptions.newBuilder()
                            .setWorkflowId(id)
                            .setRunId(run)
                            .build());
            try {
                T result = change.apply(workflow);
                copy(workflow, run);
                // Otherwise its successor may have started from the copy before this one.
                if (runs.isOpen(id, run)) {
                    return result;
                }
            } catch (WorkflowException e) {
                if (runs.isOpen(id, run)) {
                    throw e;
                }
            }
        }
        throw new IllegalStateException("the workflow " + id + " ends as often as it is started");
    }

    void tell(Consumer<W> change) {
        var unused = change(workflow -> {
            change.accept(workflow);
            return true;
        });
    }

    /** Makes sure that the store has a copy, if there is such a workflow. */
    void copy() {
        if (read(kind.query).isPresent()) {
            tell(workflow -> {});
        }
    }

    /** The version is taken first, so a copy holds every change that came before any lower version. */
    private void copy(W workflow, String run) {
        runs.describe(id, run)
                .ifPresent(now -> vault.keepRecord(
                        name(client, id),
                        String.format(
                                Locale.ROOT,
                                "%015d-%015d",
                                Timestamps.toMillis(now.getStartTime()),
                                now.getStateTransitionCount() + now.getHistoryLength()),
                        new Copy(run, Json.MAPPER.valueToTree(kind.query.apply(workflow)))));
    }

    /** A history is ahead of the copy by what was sent with Temporal's own tools. That of a reset is behind it. */
    private Optional<S> lastState() {
        Optional<String> latest = runs.describe(id, null)
                .filter(run -> run.getType().getName().equals(kind.type.getSimpleName()))
                .map(run -> run.getExecution().getRunId());
        Optional<History> history = latest.flatMap(run -> runs.history(id, run));
        return history.filter(run -> Replayer.ran(run) && !runs.isReset(id, latest.orElseThrow()))
                .flatMap(this::replay)
                .or(() -> Copy.of(client, vault, id).map(copy -> Json.MAPPER.convertValue(copy.state, kind.state)))
                .or(() -> history.flatMap(this::replay));
    }

    private Optional<S> replay(History history) {
        try {
            var started = history.getEvents(0).getWorkflowExecutionStartedEventAttributes();
            return Optional.ofNullable(WorkflowRuns.first(started.getInput(), kind.state))
                    .map(start -> Replayer.replay(client, id, history, kind.type, input -> kind.code.apply(start))
                            .map(kind.query)
                            .orElse(start));
        } catch (IllegalStateException | DataConverterException e) {
            // Starting afresh would lose what only this history has.
            if (Replayer.ran(history) && Copy.of(client, vault, id).isEmpty()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private void start(S state) {
        var options = WorkflowRuns.options(id, summary).setMemo(Map.of(STARTED_BY_ASSAY, true));
        try {
            var unused = client.newUntypedWorkflowStub(kind.type.getSimpleName(), options.build())
                    .start(state);
        } catch (WorkflowExecutionAlreadyStarted e) {
            // Another caller was first.
        }
    }

    private static String name(WorkflowClient client, String id) {
        return client.getOptions().getNamespace() + "/" + id;
    }
}

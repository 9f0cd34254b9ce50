package dev.assay.orchestration.inference;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.archive.JobArchive;
import dev.assay.orchestration.ledger.Escrow;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.chain.Chequebook;
import dev.assay.workflow.inference.Delivery;
import dev.assay.workflow.inference.PartResult;
import dev.assay.workflow.inference.PartTally;
import dev.assay.workflow.inference.RequestPlan;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Markdown;
import dev.assay.workflow.spec.RequestSpec;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.status.Payments;
import io.temporal.api.enums.v1.ParentClosePolicy;
import io.temporal.failure.CanceledFailure;
import io.temporal.failure.TemporalFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.ChildWorkflowCancellationType;
import io.temporal.workflow.ChildWorkflowOptions;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A request from start to end. Its hosts are in {@link RequestHosts}, and their work in {@link RequestRun}. */
public final class InferenceJobWorkflow implements InferenceJob {
    // Not the first run's id: a request never continues as new, and a run that Temporal retries needs an escrow of its
    // own.
    private final JobKey key =
            new JobKey(Workflow.getInfo().getWorkflowId(), Workflow.getInfo().getOriginalExecutionRunId());
    private final Escrow escrow = new Escrow(key);
    private final Journal journal = new Journal(Journal.Saved.EMPTY);
    private RequestStatus.State state = RequestStatus.State.PREPARING;
    private @Nullable RequestRun work;
    private @Nullable RequestStatus ending;

    @Override
    public RequestStatus run(@Nullable JsonNode input) {
        try {
            // Even a request that is refused or cancelled at once gets listed and archived.
            Workflow.newDetachedCancellationScope(this::register).run();
            RequestSpec request = Stubs.requests("read the request").readRequest(input);
            RequestPlan plan = Stubs.requests("check the model and the input")
                    .prepareRequest(request, Objects.requireNonNullElse(request.nonce(), key.run()));
            RequestRun open = new RequestRun(key, request, plan, journal, fund(request));
            work = open;
            escrow.keepPayHeld(
                    () -> List.of(
                            journal.notesTaken(),
                            tallies().stream().filter(PartTally::isFilled).count()),
                    this::earned);
            state = RequestStatus.State.AWAITING_HOSTS;
            if (!open.findHosts()) {
                return end(RequestStatus.State.EXPIRED, "too few hosts took the request in time", null);
            }

            state = RequestStatus.State.PREDICTING;
            List<PartResult> results = open.fill();
            open.releaseHosts();
            return end(
                    RequestStatus.State.COMPLETED,
                    null,
                    Stubs.requests("join the parts").deliver(request.packed(), results, request.publish()));

        } catch (TemporalFailure e) {
            throw fail(e);
        }
    }

    /** The watch comes first, so that no request stays in the list as running. */
    private void register() {
        RequestWatch watch = Workflow.newChildWorkflowStub(
                RequestWatch.class,
                ChildWorkflowOptions.newBuilder()
                        .setWorkflowId(JobArchive.id(key))
                        .setStaticSummary("Archives request " + Markdown.code(key.id()))
                        .setParentClosePolicy(ParentClosePolicy.PARENT_CLOSE_POLICY_ABANDON)
                        .setCancellationType(ChildWorkflowCancellationType.ABANDON)
                        .build());
        Promise<Void> unusedOutcome = Async.procedure(watch::run, key).exceptionally(failure -> null);
        Workflow.getWorkflowExecution(watch).get();
        Stubs.requests("list the request")
                .listRequest(new JobEntry(key, Workflow.getInfo().getRunStartedTimestampMillis(), null));
    }

    private @Nullable Chequebook fund(RequestSpec request) {
        Chequebook onChain = request.onChain() == null ? null : escrow.openOnChain(request.onChain());
        if (request.reward() > 0) {
            if (onChain == null) {
                escrow.open();
            }
            escrow.deposit(new Funding(request.deposit(), "reward"));
        }
        return onChain;
    }

    private RuntimeException fail(RuntimeException failure) {
        if (CancellationScope.current().isCancelRequested()) {
            end(RequestStatus.State.CANCELLED, null, null);
            return new CanceledFailure("the request was cancelled");
        }
        String message = FailureType.message(failure);
        end(RequestStatus.State.FAILED, message, null);
        boolean badInput = FailureType.INVALID_JOB.matches(failure) || FailureType.REFUSED.matches(failure);
        return (badInput ? FailureType.INVALID_JOB : FailureType.JOB_FAULT).failure(message);
    }

    private RequestStatus end(RequestStatus.State last, @Nullable String error, @Nullable Delivery delivery) {
        if (work != null) {
            work.releaseHosts();
        }
        Payments payments = Payments.settled(
                escrow.settle(work == null ? Map.of() : work.backing().close(work.earned())));
        state = last;
        ending = describe(error, payments, delivery);
        return ending;
    }

    @Override
    public RequestStatus status() {
        return ending != null ? ending : describe(null, Payments.running(escrow.deposited(), earned(), 0), null);
    }

    private Map<HostName, Long> earned() {
        return work == null ? Map.of() : work.backing().payable(work.earned());
    }

    private List<PartTally> tallies() {
        return work == null ? List.of() : work.tallies();
    }

    private RequestStatus describe(@Nullable String error, Payments payments, @Nullable Delivery delivery) {
        List<PartTally> parts = tallies();
        return new RequestStatus(
                RequestStatus.VERSION,
                key.id(),
                state,
                error,
                work == null ? null : work.requestHash(),
                parts.stream().mapToLong(tally -> tally.part().rows()).sum(),
                parts.size(),
                (int) parts.stream().filter(PartTally::isFilled).count(),
                (int) parts.stream().filter(PartTally::isRefereed).count(),
                parts.stream()
                        .flatMap(tally -> tally.winners().stream())
                        .distinct()
                        .sorted()
                        .toList(),
                work == null ? List.of() : work.liars(),
                journal.save().notes(),
                payments.on(work == null ? null : work.backing().book()),
                delivery == null ? null : delivery.accuracy(),
                delivery == null ? null : delivery.cid(),
                delivery == null
                        ? null
                        : new RequestStatus.Output(delivery.output(), delivery.sha256(), delivery.files()));
    }
}

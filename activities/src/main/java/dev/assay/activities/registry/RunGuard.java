package dev.assay.activities.registry;

import dev.assay.orchestration.archive.JobArchive;
import dev.assay.orchestration.archive.JobIndex;
import dev.assay.orchestration.host.HostRecord;
import dev.assay.orchestration.inference.RequestWatch;
import dev.assay.orchestration.ledger.Ledger;
import dev.assay.store.Vault;
import io.temporal.api.workflowservice.v1.TerminateWorkflowExecutionRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkflowOutboundCallsInterceptor;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInfo;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Terminates, before any of its code runs, a run that would go on from a state which the world has left behind. A reset
 * takes back a history, but not the payments, leases and freed blobs that came of it.
 */
public final class RunGuard extends WorkerInterceptorBase {
    private static final Set<String> RECORDS =
            Set.of(Ledger.class.getSimpleName(), JobIndex.class.getSimpleName(), HostRecord.TYPE);
    private static final Set<String> ARCHIVES =
            Set.of(JobArchive.class.getSimpleName(), RequestWatch.class.getSimpleName());
    private static final String NO_RESET = "Assay's workflows cannot be reset. ";
    private static final String COMES_BACK = "Assay starts this one again by itself, from where it stood.";

    private final WorkflowClient client;
    private final Vault vault;

    public RunGuard(WorkflowClient client, Vault vault) {
        this.client = client;
        this.vault = vault;
    }

    @Override
    public WorkflowInboundCallsInterceptor interceptWorkflow(WorkflowInboundCallsInterceptor next) {
        return new WorkflowInboundCallsInterceptorBase(next) {
            @Override
            public void init(WorkflowOutboundCallsInterceptor outbound) {
                check(Workflow.getInfo());
                super.init(outbound);
            }

            @Override
            public WorkflowOutput execute(WorkflowInput input) {
                if (ARCHIVES.contains(Workflow.getInfo().getWorkflowType())
                        && Arrays.asList(input.getArguments()).contains(null)) {
                    refuse(Workflow.getInfo(), "Only Assay starts the archive of a job or a request.");
                }
                return super.execute(input);
            }
        };
    }

    private void check(WorkflowInfo run) {
        String type = run.getWorkflowType();
        String id = run.getWorkflowId();
        String runId = run.getRunId();
        boolean serves = RECORDS.contains(type) || ARCHIVES.contains(type);
        if (!runId.equals(run.getOriginalExecutionRunId())) {
            refuse(
                    run,
                    NO_RESET
                            + (serves
                                    ? COMES_BACK
                                    : "The reset has ended this one, and its hosts get what they had earned. Start a new one."));
        }
        if (!serves && isReserved(id)) {
            refuse(run, "This id is that of one of Assay's own workflows. Choose another.");
        }
        if (RECORDS.contains(type)
                && run.getContinuedExecutionRunId().isEmpty()
                && Workflow.getMemo(KeptWorkflow.STARTED_BY_ASSAY, Boolean.class) == null
                && outside(() -> KeptWorkflow.Copy.of(client, vault, id))
                        .filter(copy -> !copy.run().equals(runId))
                        .isPresent()) {
            refuse(run, "A start by hand would replace the owner's records. " + COMES_BACK);
        }
    }

    /** Whether the id is that of a record or an archive. */
    public static boolean isReserved(String id) {
        return Set.of(Ledger.ID, JobIndex.ID, JobIndex.REQUESTS_ID).contains(id)
                || id.startsWith(HostRecord.ID_PREFIX)
                || id.startsWith(JobArchive.ID_PREFIX);
    }

    /** It throws also for a run that has closed, so that no query is answered from it. */
    private void refuse(WorkflowInfo run, String reason) {
        var request = TerminateWorkflowExecutionRequest.newBuilder()
                .setNamespace(run.getNamespace())
                .setWorkflowExecution(WorkflowRuns.execution(run.getWorkflowId(), run.getRunId()))
                .setIdentity("assay")
                .setReason(reason)
                .build();
        var unused = outside(() -> WorkflowRuns.ifKept(
                () -> client.getWorkflowServiceStubs().blockingStub().terminateWorkflowExecution(request)));
        throw new IllegalStateException(reason);
    }

    /** The SDK lets no workflow's thread use a client. */
    private static <T> T outside(Supplier<T> call) {
        return CompletableFuture.supplyAsync(call, task -> new Thread(task, "run-guard").start())
                .join();
    }
}

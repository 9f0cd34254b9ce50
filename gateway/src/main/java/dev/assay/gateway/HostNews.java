package dev.assay.gateway;

import dev.assay.orchestration.host.HostRecord;
import dev.assay.workflow.message.HostName;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkflowOutboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowOutboundCallsInterceptorBase;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.unsafe.WorkflowUnsafe;
import java.util.function.Consumer;

/**
 * Tells this process's gateway at once what its workflows have for a host, so that the gateway need not keep asking
 * Temporal. It only saves time: the news of another coordinator comes with the next heartbeat or poll.
 */
final class HostNews extends WorkerInterceptorBase {
    private final Consumer<HostName> recordChanged;
    private final Consumer<HostName> taskSent;

    HostNews(Consumer<HostName> recordChanged, Consumer<HostName> taskSent) {
        this.recordChanged = recordChanged;
        this.taskSent = taskSent;
    }

    @Override
    public WorkflowInboundCallsInterceptor interceptWorkflow(WorkflowInboundCallsInterceptor next) {
        return new WorkflowInboundCallsInterceptorBase(next) {
            @Override
            public void init(WorkflowOutboundCallsInterceptor outbound) {
                super.init(new WorkflowOutboundCallsInterceptorBase(outbound) {
                    @Override
                    public <R> ActivityOutput<R> executeActivity(ActivityInput<R> input) {
                        if (!WorkflowUnsafe.isReplaying()) {
                            HostName.ofQueue(String.valueOf(input.getOptions().getTaskQueue()))
                                    .ifPresent(taskSent);
                        }
                        return super.executeActivity(input);
                    }
                });
            }

            @Override
            public void handleSignal(SignalInput signal) {
                super.handleSignal(signal);
                String id = Workflow.getInfo().getWorkflowId();
                if (!WorkflowUnsafe.isReplaying()
                        && id.startsWith(HostRecord.ID_PREFIX)
                        && HostRecord.CHANGES_OF_STANDING.contains(signal.getSignalName())) {
                    recordChanged.accept(new HostName(id.substring(HostRecord.ID_PREFIX.length())));
                }
            }
        };
    }
}

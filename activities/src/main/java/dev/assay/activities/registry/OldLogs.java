package dev.assay.activities.registry;

import com.google.common.collect.Lists;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.host.HostFile;
import dev.assay.workflow.host.HostLog;
import dev.assay.workflow.message.JobKey;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The logs that a run of a host's record took and no longer shows. */
final class OldLogs {
    private OldLogs() {}

    static List<BlobRef> in(History run) {

        List<HostLog> logs = new ArrayList<>();
        for (HistoryEvent event : run.getEventsList()) {
            var signal = event.getWorkflowExecutionSignaledEventAttributes();
            if (event.hasWorkflowExecutionStartedEventAttributes()) {
                logs.addAll(WorkflowRuns.first(
                                event.getWorkflowExecutionStartedEventAttributes()
                                        .getInput(),
                                HostFile.class)
                        .logs());
            } else if (signal.getSignalName().equals("logged")) {
                logs.add(WorkflowRuns.first(signal.getInput(), HostLog.class));
            }
        }
        Set<JobKey> shown = new HashSet<>();
        List<BlobRef> old = new ArrayList<>();
        for (HostLog log : Lists.reverse(logs)) {
            if (shown.size() == HostFile.LOGS_KEPT || !shown.add(log.job())) {
                old.add(log.text().blob());
            }
        }
        return old;
    }
}

package dev.assay.orchestration.job;

import dev.assay.workflow.message.HostName;
import java.util.ArrayList;
import java.util.List;

/** What signals have told a job. It acts on them between rounds. */
final class ReceivedSignals {
    private final List<HostName> bannedElsewhere = new ArrayList<>();
    private boolean stopRequested;

    void requestStop() {
        stopRequested = true;
    }

    boolean isStopRequested() {
        return stopRequested;
    }

    void reportBan(HostName host) {
        bannedElsewhere.add(host);
    }

    /** The hosts that other jobs have convicted since the last call. */
    List<HostName> takeBans() {
        List<HostName> hosts = List.copyOf(bannedElsewhere);
        bannedElsewhere.clear();
        return hosts;
    }
}

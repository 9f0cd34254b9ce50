package dev.assay.orchestration.job;

import dev.assay.workflow.message.HostName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What signals have told a job. It acts on them between rounds. */
final class ReceivedSignals {
    private final List<HostName> bannedElsewhere = new ArrayList<>();
    private final Set<HostName> bannedInThisRun = new HashSet<>();
    private boolean stopRequested;

    void requestStop() {
        stopRequested = true;
    }

    boolean isStopRequested() {
        return stopRequested;
    }

    void reportBan(HostName host) {
        bannedElsewhere.add(host);
        bannedInThisRun.add(host);
    }

    /** A host that was admitted before its ban may end its calibration long after. */
    boolean wasBanned(HostName host) {
        return bannedInThisRun.contains(host);
    }

    /** The hosts that other jobs have convicted since the last call. */
    List<HostName> takeBans() {
        List<HostName> hosts = List.copyOf(bannedElsewhere);
        bannedElsewhere.clear();
        return hosts;
    }
}

package dev.assay.orchestration.protocol1;

import dev.assay.workflow.message.HostName;
import java.util.ArrayList;
import java.util.List;

/** What signals have told a job. It acts on them between rounds. */
final class InboxV1 {
    private final List<HostName> bannedElsewhere = new ArrayList<>();
    private boolean stopRequested;
    private boolean carryOverRequested;

    void requestCarryOver() {
        carryOverRequested = true;
    }

    boolean isCarryOverRequested() {
        return carryOverRequested;
    }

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

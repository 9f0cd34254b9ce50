package dev.assay.workflow.host;

import dev.assay.workflow.message.HostName;
import io.temporal.workflow.QueryMethod;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** One for each host, for as long as the owner knows it. */
@WorkflowInterface
public interface HostRecord {
    String TYPE = "HostRecord";
    String ID_PREFIX = "assay-host/";

    static String id(HostName name) {
        return ID_PREFIX + name;
    }

    @WorkflowMethod
    void run(HostStanding standing);

    /** The host's process has started, so there is no need to wait for the last one's heartbeats to time out. */
    @SignalMethod
    void connected();

    @SignalMethod
    void ban(String reason);

    @SignalMethod
    void unban();

    @QueryMethod
    HostStanding standing();
}

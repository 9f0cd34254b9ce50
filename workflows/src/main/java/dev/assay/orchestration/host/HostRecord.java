package dev.assay.orchestration.host;

import dev.assay.workflow.host.Announcement;
import dev.assay.workflow.host.Enrolment;
import dev.assay.workflow.host.HostFile;
import dev.assay.workflow.host.HostLog;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import io.temporal.workflow.QueryMethod;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One for each host, for as long as the owner knows it. */
@WorkflowInterface
public interface HostRecord {
    String TYPE = "HostRecord";
    String ID_PREFIX = "assay-host/";

    /** The signals after which a gateway has to read the record again. */
    Set<String> CHANGES_OF_STANDING = Set.of("enrol", "ban", "unban", "revoke");

    static String id(HostName name) {
        return ID_PREFIX + name;
    }

    @WorkflowMethod
    void run(HostFile file);

    /** Takes the enrolment unless the file refuses it, so of two hosts with one invitation only the first gets in. */
    @SignalMethod
    void enrol(Enrolment enrolment);

    /** The host's process has started, so there is no need to wait for the last one's heartbeats to time out. */
    @SignalMethod
    void connected();

    /** Replaces what the host is known to hold. */
    @SignalMethod
    void announced(Announcement announcement);

    @SignalMethod
    void ban(String reason);

    @SignalMethod
    void unban();

    /** Shuts the host out. The time is by the clock that dates invitations, which may not be the server's. */
    @SignalMethod
    void revoke(long epochMillis);

    @SignalMethod
    void logged(HostLog log);

    /** The file without its logs. */
    @QueryMethod
    HostFile file();

    @QueryMethod
    @Nullable
    HostLog log(JobKey job);
}

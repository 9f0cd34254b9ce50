package dev.assay.gateway;

import dev.assay.workflow.host.Announcement;
import dev.assay.workflow.host.Enrolment;
import dev.assay.workflow.host.HostFile;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;

/** The owner's records of hosts, as the gateway needs them. */
public interface Roster {
    HostFile file(HostName name);

    /** Asks for an enrolment. Whether it was taken, the file shows afterwards. */
    void enrol(Enrolment enrolment);

    void connected(HostName name);

    void announced(HostName name, Announcement announcement);

    void log(HostName name, JobKey job, byte[] text);
}

package dev.assay.workflow.waiting;

import dev.assay.workflow.host.Presence;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Text;
import org.jspecify.annotations.Nullable;

/**
 * A known host, as the owner's side last saw it.
 *
 * @param presence missing while it is offline
 */
public record Sighting(
        HostName host,
        boolean revoked,
        boolean banned,
        @Nullable Presence presence) {
    /** What keeps it from this job for now: another job, or the holder of its device. Empty if nothing does. */
    String occupant(JobKey job) {
        if (presence == null || Text.harmless(job.id()).equals(presence.job())) {
            return "";
        }
        if (presence.job() != null) {
            return "job " + presence.job();
        }
        return presence.state() == Presence.State.BLOCKED ? "device" : "";
    }
}

package dev.assay.orchestration.activity;

import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.host.Presence;
import io.temporal.activity.ActivityInterface;

/** Served by a host on its own queue. */
@ActivityInterface
public interface PresenceActivities {
    /** Runs for as long as the host does. Its heartbeats carry a {@link Presence}, and add nothing to a history. */
    void attend(HostStanding standing);
}

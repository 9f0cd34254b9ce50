package dev.assay.workflow.pool;

import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.work.Calibration;

/** A host that holds its slot for this job, and has the job's numeric profile once that is pinned. */
public record HeldHost(HostIdentity identity, Lease lease, Calibration calibration, boolean trusted) {
    public HostName name() {
        return identity.name();
    }
}

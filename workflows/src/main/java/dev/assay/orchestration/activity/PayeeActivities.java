package dev.assay.orchestration.activity;

import com.google.common.base.Preconditions;
import dev.assay.workflow.chain.ChainTerms;
import dev.assay.workflow.chain.Payee;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.host.Leased;
import dev.assay.workflow.message.FromHost;
import io.temporal.activity.ActivityInterface;
import org.jspecify.annotations.Nullable;

/** Served by a host, on its own queue. */
@ActivityInterface
public interface PayeeActivities {
    /** Takes the terms of a job that pays on a chain, and names the address to pay. */
    Enrolled enrol(EnrolTask task);

    record EnrolTask(Lease lease, ChainTerms terms) implements Leased {}

    /**
     * The address, or else why there is none.
     *
     * @param rows that it has worked in this job, by its own count
     */
    record Enrolled(
            @Nullable Payee payee, long rows, @Nullable String lacks) implements FromHost {
        public Enrolled {
            Preconditions.checkArgument((payee == null) != (lacks == null));
        }
    }
}

package dev.assay.activities.registry;

import dev.assay.store.Vault;
import dev.assay.workflow.chain.SignedChequebook;
import dev.assay.workflow.message.JobKey;
import java.util.Locale;
import java.util.Optional;

/** Each job's latest cheques, in the store. They outlast the job, so that a host that was away still gets its own. */
public record Chequebooks(Vault vault) {
    public void keep(JobKey job, SignedChequebook signed) {
        vault.keepRecord(
                name(job), String.format(Locale.ROOT, "%019d", signed.book().serial()), signed);
    }

    public Optional<SignedChequebook> latest(JobKey job) {
        return vault.keptRecord(name(job), SignedChequebook.class);
    }

    private static String name(JobKey job) {
        return "cheques/" + job.run();
    }
}

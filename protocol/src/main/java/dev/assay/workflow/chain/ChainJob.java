package dev.assay.workflow.chain;

import dev.assay.crypto.Sha256;
import dev.assay.crypto.Statement;
import dev.assay.workflow.message.JobKey;

/** A job's escrow on a chain. The contract knows it by its owner and its key. */
public record ChainJob(long chainId, Address escrow, Address token, Address owner, Sha256 key) {
    public static Sha256 keyOf(JobKey job) {
        return Statement.of("assay/chain-job/1").text(job.id()).text(job.run()).sha256();
    }
}

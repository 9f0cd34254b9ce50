package dev.assay.workflow.ledger;

import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import java.util.Optional;

/** The names of the ledger's accounts. */
public final class Accounts {
    /** Where credits come from, and so it is below zero. */
    public static final String ISSUED = "issued";

    public static final String OWNER = "owner";
    /** What hosts have taken out against receipts. */
    public static final String WITHDRAWN = "withdrawn";

    /** Where tokens come from, and so it is below zero too. */
    public static final String CHAIN = "chain";

    private static final String HOST = "host/";
    private static final String CHEQUES = "cheques/";
    private static final String SWEEP = "sweep-";

    private Accounts() {}

    public static String escrow(JobKey job) {
        return "escrow/" + job.run();
    }

    /** A sweep has no archive to settle it if it is terminated, so its escrow can be told from a job's. */
    public static JobKey ofSweep(JobKey sweep) {
        return new JobKey(sweep.id(), SWEEP + sweep.run());
    }

    /** The sweep's run, if the escrow is one's. */
    public static Optional<String> sweepRun(JobKey escrow) {
        return escrow.run().startsWith(SWEEP) ? Optional.of(escrow.run().substring(SWEEP.length())) : Optional.empty();
    }

    public static String host(HostName host) {
        return HOST + host;
    }

    /** Whose it is, if it is a host's. */
    public static Optional<HostName> hostOf(String account) {
        return account.startsWith(HOST)
                ? Optional.of(new HostName(account.substring(HOST.length())))
                : Optional.empty();
    }

    /** What a host was paid in tokens. It cannot withdraw that as well. */
    public static String cheques(HostName host) {
        return CHEQUES + host;
    }

    /** The host that a payout to this account went to, in credits or in tokens. */
    public static Optional<HostName> payeeOf(String account) {
        return account.startsWith(CHEQUES)
                ? Optional.of(new HostName(account.substring(CHEQUES.length())))
                : hostOf(account);
    }
}

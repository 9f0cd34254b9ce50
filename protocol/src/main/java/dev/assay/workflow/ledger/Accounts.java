package dev.assay.workflow.ledger;

import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import java.util.Optional;

/** The names of the ledger's accounts. */
public final class Accounts {
    /** Where credits come from, and so the one account that is below zero. */
    public static final String ISSUED = "issued";

    public static final String OWNER = "owner";
    /** What hosts have taken out against receipts. */
    public static final String WITHDRAWN = "withdrawn";

    private static final String HOST = "host/";

    private Accounts() {}

    public static String escrow(JobKey job) {
        return "escrow/" + job.run();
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
}

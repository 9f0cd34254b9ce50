package dev.assay.workflow.ledger;

/**
 * One movement of credits. What leaves one account enters another, so all accounts together always come to nothing.
 *
 * @param number counts the entries from 1
 * @param memo the job's id, or the request's
 */
public record Entry(long number, long epochMillis, Kind kind, String from, String to, long credits, String memo) {
    public enum Kind {
        ISSUE,
        DEPOSIT,
        PAYOUT,
        REFUND,
        WITHDRAWAL
    }
}

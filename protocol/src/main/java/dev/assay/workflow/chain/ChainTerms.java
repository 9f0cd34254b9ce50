package dev.assay.workflow.chain;

import dev.assay.workflow.ledger.Price;
import java.time.Duration;
import java.util.List;

/**
 * What a host is told before it works, and holds the owner to.
 *
 * @param shardRows from which it counts the rows of a task; empty for a request
 * @param lagRounds the most rounds that it is to work in without a cheque for them
 * @param lagCredits the most that it is to be owed beyond its cheque
 */
public record ChainTerms(
        ChainJob job, long stake, Price price, List<Integer> shardRows, int lagRounds, long lagCredits) {
    /** A round's cheque comes so many rounds after it. Until then its pay is held, and a conviction forfeits it. */
    public static final int HELD_ROUNDS = 2;

    /** Beside those: the round under way, and two for tasks that a host finished and the job could not use. */
    public static final int LAG_ROUNDS = HELD_ROUNDS + 3;

    /** How far ahead the owner keeps the lock. It moves it on once a day. */
    public static final Duration LOCK = Duration.ofDays(7);

    /** With less of the lock left, a host takes no task and cashes its cheque. */
    public static final Duration LEAST_LOCK = Duration.ofDays(2);
}

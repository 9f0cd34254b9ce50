package dev.assay.workflow.message;

/** The task queues that are not a host's own. */
public final class Queues {
    /** Workflows, and the activities that need the owner's key. */
    public static final String COORDINATOR = "assay";

    /** Exports wait for a whole run, so they have a queue on which they cannot crowd out a round's work. */
    public static final String ARCHIVE = "assay-archive";

    public static final String OFFERS_PREFIX = "assay-offers-";

    private Queues() {}

    /** Where idle hosts that allow this executor listen for offers. */
    public static String offers(String executor) {
        return OFFERS_PREFIX + executor;
    }
}

package dev.assay.orchestration.round;

/** Ends an attempt at the step that its result does not pass. */
final class Rejection extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Verdict verdict;

    Rejection(Verdict verdict) {
        super(null, null, false, false);
        this.verdict = verdict;
    }

    Verdict verdict() {
        return verdict;
    }
}

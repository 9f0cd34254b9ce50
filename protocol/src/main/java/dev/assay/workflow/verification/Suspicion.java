package dev.assay.workflow.verification;

/** Why all of a result is replayed, and not only a sample. It never leads to a penalty by itself. */
public enum Suspicion {
    UNUSUAL_NORM("its norm is unlike the others'"),
    OPPOSED("it points against the others"),
    WORSE_LOSS("it does much worse on held-out rows"),
    NO_FINITE_LOSS("the aggregate has no finite loss"),
    CONTRADICTED("another host's result differs"),
    NOT_OPENED("its checkpoints were not opened"),
    OPENED_LATE("it is late in opening its checkpoints"),
    FALSE_SKETCHES("its sketches are not those of its checkpoints");

    private final String words;

    Suspicion(String words) {
        this.words = words;
    }

    public String words() {
        return words;
    }
}

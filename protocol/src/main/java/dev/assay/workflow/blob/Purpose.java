package dev.assay.workflow.blob;

/** What a sealed blob is for. Its key unwraps for that purpose alone, so one kind cannot be passed off as another. */
public final class Purpose {
    public static final String DATASET = "dataset";
    public static final String WEIGHTS = "weights";
    public static final String WEIGHT_CHANGE = "weight change";
    public static final String FILES = "files";
    public static final String GRANT = "grant";
    public static final String CHECKPOINT = "checkpoint";
    public static final String SKETCHES = "sketches";
    public static final String OUTER_STATE = "outer state";
    public static final String SURVEY = "survey";
    public static final String RECORDS = "records";

    private Purpose() {}
}

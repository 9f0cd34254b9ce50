package dev.assay.orchestration.job;

import dev.assay.workflow.status.JobState;
import io.temporal.common.SearchAttributeKey;
import io.temporal.workflow.Workflow;

/** The search attributes by which the Temporal CLI and UI find jobs. A job sets them only where the namespace has them. */
public final class Listing {
    public static final SearchAttributeKey<String> NAME = SearchAttributeKey.forKeyword("AssayJobName");
    public static final SearchAttributeKey<String> STATE = SearchAttributeKey.forKeyword("AssayJobState");

    private Listing() {}

    public static void enter(String name) {
        Workflow.upsertTypedSearchAttributes(NAME.valueSet(name), STATE.valueSet(JobState.ESTIMATING.name()));
    }

    /** Each change is an event in the history, so the states within a round are not shown. */
    public static void show(JobState state) {
        String shown = Workflow.getTypedSearchAttributes().get(STATE);
        if (shown != null && !shown.equals(state.name())) {
            Workflow.upsertTypedSearchAttributes(STATE.valueSet(state.name()));
        }
    }
}

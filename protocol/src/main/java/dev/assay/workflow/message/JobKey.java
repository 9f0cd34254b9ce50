package dev.assay.workflow.message;

import static java.util.Objects.requireNonNull;

import java.util.regex.Pattern;

/**
 * One execution of a job. Temporal lets an id be used again, so the id alone cannot stand in a signature.
 *
 * @param id the workflow id
 * @param run the id of the first run, which stays the same when the job continues as new
 */
public record JobKey(String id, String run) {
    // A host names a folder after it.
    private static final Pattern RUN = Pattern.compile("[0-9a-zA-Z-]{1,64}");

    public JobKey {
        requireNonNull(id, "id");
        if (run == null || !RUN.matcher(run).matches()) {
            throw new IllegalArgumentException("not a run id");
        }
    }

    /** What names it to a command once its id has been used again. */
    public String address() {
        return id + "@" + run;
    }
}

package dev.assay.workflow.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.JobSpec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A sweep's input.
 *
 * @param parallel how many jobs run at once; missing for four, or for one on resident data
 * @param stopWorstAfter the round after which a job that does worse than most is stopped; missing if none is
 */
public record SweepSpec(
        List<Variant> jobs,
        @Nullable Integer parallel,
        @Nullable Integer stopWorstAfter) {
    public static final int MOST_JOBS = 100;

    // Each job's result lists its rounds, and all have to fit in the sweep's one history.
    private static final int MOST_ROUNDS = 20_000;

    /**
     * One of the jobs.
     *
     * @param set the values that tell it from the others, by key
     * @param input as {@code assay check --json} prints it
     */
    public record Variant(Map<String, String> set, JsonNode input) {
        public Variant {
            set = set == null ? Map.of() : set;
        }
    }

    /** Reads what a user sent, or throws {@link InvalidJobException}. */
    public static SweepSpec read(@Nullable JsonNode input) {
        SweepSpec spec;
        try {
            spec = Json.MAPPER.convertValue(input, SweepSpec.class);
        } catch (IllegalArgumentException e) {
            spec = null;
        }
        if (spec == null
                || spec.jobs == null
                || spec.jobs.isEmpty()
                || spec.jobs.size() > MOST_JOBS
                || spec.jobs.stream().anyMatch(job -> job == null || job.input == null || !job.input.isObject())) {
            throw new InvalidJobException("jobs", "has to list from 1 to " + MOST_JOBS + " jobs, each with its input.");
        }
        return spec;
    }

    /** Throws {@link InvalidJobException} unless these jobs can be run and compared as this says. */
    public void requireFit(List<JobSpec> parsed) {
        if (parsed.stream().anyMatch(job -> job.onChain() != null)) {
            throw new InvalidJobException(
                    "pay.settlement",
                    "a sweep's jobs share one escrow, and on a chain each job has its own. Run them one by one, or pay in credits.");
        }
        if (parallel != null && parallel < 1) {
            throw new InvalidJobException("parallel", "has to be 1 or more.");
        }
        int longest =
                parsed.stream().mapToInt(job -> job.training().rounds()).max().orElse(0);
        if (stopWorstAfter != null && (stopWorstAfter < 1 || stopWorstAfter >= longest)) {
            throw new InvalidJobException(
                    "stopWorstAfter", "has to be a round before the last, which is " + longest + ".");
        }
        if (parsed.stream().map(job -> job.training().monitored()).distinct().count() > 1) {
            throw new InvalidJobException(
                    "training.monitor", "ranks the jobs of a sweep, so it has to be the same for all.");
        }
        if (parsed.stream().mapToInt(job -> job.training().rounds()).sum() > MOST_ROUNDS) {
            throw new InvalidJobException(
                    "training.rounds", "a sweep takes " + MOST_ROUNDS + " in all at most. Make them longer.");
        }
    }

    /** A site serves one job at a time, and a job needs all its sites. */
    public int atOnce(List<JobSpec> parsed) {
        return Objects.requireNonNullElse(parallel, parsed.stream().anyMatch(JobSpec::isResident) ? 1 : 4);
    }
}

package dev.assay.workflow.spec;

import dev.assay.executor.Optimizer;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.work.Batching;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A valid job, with every default filled in. {@code docs/job-file.md} describes each key. */
public record JobSpec(
        String name,
        DataSpec data,
        String executor,
        Map<String, Object> model,
        @Nullable WeightsSpec weights,
        Training training,
        int shards,
        Hosts hosts,
        Verify verify,
        Timeouts timeouts) {

    /** How to train. {@code stepsPerRound} takes the place of {@code epochsPerRound} where it is given. */
    public record Training(
            int rounds,
            int epochsPerRound,
            @Nullable Integer stepsPerRound,
            int batchSize,
            double learningRate,
            RateSchedule schedule,
            Optimizer optimizer,
            long seed,
            @Nullable Double targetAccuracy,
            @Nullable EarlyStopping earlyStopping,
            boolean keepBest) {
        /** The steps of one round on a shard with so many rows. */
        public int stepsFor(int rows) {
            return stepsPerRound != null
                    ? stepsPerRound
                    : Math.multiplyExact(epochsPerRound, new Batching(rows, batchSize).batches());
        }
    }

    /** Ends a job after {@code patience} rounds in which the held-out loss has not fallen by more than {@code minChange}. */
    public record EarlyStopping(int patience, double minChange) {}

    /** Which hosts to use. An empty {@code only} admits any name, and a missing {@code device} any kind. */
    public record Hosts(
            int min, int max, List<HostName> only, @Nullable String device) {}

    /** How long a host may be silent, and the most that it may take over one task. */
    public record Timeouts(long heartbeatMillis, long trainMillis) {}
}

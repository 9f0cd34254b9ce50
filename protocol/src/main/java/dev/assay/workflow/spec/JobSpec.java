package dev.assay.workflow.spec;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.assay.executor.Optimizer;
import dev.assay.workflow.message.HostName;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
        int replicas,
        Sync sync,
        Verify verify,
        Aggregate aggregate,
        @Nullable CodecSpec codec,
        Timeouts timeouts,
        int estimators,
        double creditsPerTflop,
        @Nullable Verifies verifies,
        @Nullable Continues continues,
        @Nullable InSweep sweep,
        @Nullable OnChain onChain) {
    /** Above this, a round runs in child workflows, and its mean is taken in a tree. */
    public static final int MOST_UNGROUPED_SHARDS = 256;

    /** A job that has to do with no other. */
    public JobSpec(
            String name,
            DataSpec data,
            String executor,
            Map<String, Object> model,
            @Nullable WeightsSpec weights,
            Training training,
            int shards,
            Hosts hosts,
            int replicas,
            Sync sync,
            Verify verify,
            Aggregate aggregate,
            @Nullable CodecSpec codec,
            Timeouts timeouts,
            int estimators,
            double creditsPerTflop) {
        this(
                name,
                data,
                executor,
                model,
                weights,
                training,
                shards,
                hosts,
                replicas,
                sync,
                verify,
                aggregate,
                codec,
                timeouts,
                estimators,
                creditsPerTflop,
                null,
                null,
                null,
                null);
    }

    public boolean isPriced() {
        return creditsPerTflop > 0;
    }

    /** Whether the rows stay on their hosts. */
    @JsonIgnore
    public boolean isResident() {
        return data.resident() != null;
    }

    /** Whether a round may start while the last is verified. Pay on a chain is reserved round by round. */
    public boolean overlapsRounds() {
        return verify.overlap() == null
                && sync.type() == Sync.Type.ALL
                && !isResident()
                && replicas == 1
                && onChain == null
                && verifies == null
                && !trainsInGroups();
    }

    public boolean trainsInGroups() {
        return shards > MOST_UNGROUPED_SHARDS;
    }

    /** The rounds of the jobs that this one continues. */
    public int roundsBefore() {
        return continues == null ? 0 : continues.afterRound();
    }

    /** A job continues as new only between rounds, so one round's commitments and replays have to fit in a history. */
    public int mostSegments() {
        if (trainsInGroups()) {
            // The job's own history gets each commitment once, and a group's report has to fit in one payload.
            return Math.min(100, 60_000 / shards);
        }
        // In boundaries of about 200 bytes; a task's other fields come to about fifty.
        return 75_000 / (shards * (verify.verifiers() + 2 * replicas)) - 50;
    }

    public JobSpec with(Verify other) {
        return new JobSpec(
                name,
                data,
                executor,
                model,
                weights,
                training,
                shards,
                hosts,
                replicas,
                sync,
                other,
                aggregate,
                codec,
                timeouts,
                estimators,
                creditsPerTflop,
                verifies,
                continues,
                sweep,
                onChain);
    }

    /** This job once its sites are known: each is one shard, and no other host takes part. */
    public JobSpec atSites(List<HostName> sites) {
        return sites.isEmpty()
                ? this
                : new JobSpec(
                        name,
                        data,
                        executor,
                        model,
                        weights,
                        training,
                        sites.size(),
                        new Hosts(1, sites.size(), sites, hosts.device(), hosts.memoryBytes()),
                        replicas,
                        sync,
                        verify,
                        aggregate,
                        codec,
                        timeouts,
                        estimators,
                        creditsPerTflop,
                        verifies,
                        continues,
                        sweep,
                        onChain);
    }

    /** Krum's guarantee needs more than twice as many updates as false ones, and two more. */
    public void requireEnoughToAggregate() {
        int updates = sync.type() == Sync.Type.ALL ? shards : sync.enough();
        int needed = Math.max(aggregate.keep(), 2 * Objects.requireNonNullElse(aggregate.faulty(), 0) + 3);
        if (aggregate.type() == Aggregate.Type.KRUM && updates < needed) {
            throw new InvalidJobException(
                    "aggregate",
                    "krum needs " + needed + " updates in a round with these settings, and may get only " + updates
                            + ". Use more shards or a larger quorum, or another aggregate.");
        }
    }

    /**
     * How to train. At most one of {@code epochsPerRound} and {@code stepsPerRound} is given.
     *
     * @param exact the version of exact arithmetic; missing for native arithmetic
     * @param monitor missing for the loss
     */
    public record Training(
            int rounds,
            @Nullable Integer epochsPerRound,
            @Nullable Integer stepsPerRound,
            int batchSize,
            double learningRate,
            RateSchedule schedule,
            Optimizer optimizer,
            long seed,
            @Nullable Double targetAccuracy,
            @Nullable EarlyStopping earlyStopping,
            boolean keepBest,
            @Nullable Integer exact,
            @Nullable Monitor monitor,
            @Nullable ClassWeights classWeights) {
        // One epoch over a small table is a few steps: too few to learn from, or to cut into segments.
        private static final int FEWEST_STEPS_BY_DEFAULT = 30;

        /** In native arithmetic. */
        public Training(
                int rounds,
                @Nullable Integer epochsPerRound,
                @Nullable Integer stepsPerRound,
                int batchSize,
                double learningRate,
                RateSchedule schedule,
                Optimizer optimizer,
                long seed,
                @Nullable Double targetAccuracy,
                @Nullable EarlyStopping earlyStopping,
                boolean keepBest) {
            this(
                    rounds,
                    epochsPerRound,
                    stepsPerRound,
                    batchSize,
                    learningRate,
                    schedule,
                    optimizer,
                    seed,
                    targetAccuracy,
                    earlyStopping,
                    keepBest,
                    null,
                    null,
                    null);
        }

        public Monitor monitored() {
            return monitor == null ? Monitor.LOSS : monitor;
        }

        /** The steps of one round on a shard with so many rows, or the largest int if there are more. */
        public int stepsFor(int rows) {
            if (stepsPerRound != null) {
                return stepsPerRound;
            }
            int batches = new Batching(rows, batchSize).batches();
            long epochs = epochsPerRound != null ? epochsPerRound : (FEWEST_STEPS_BY_DEFAULT + batches - 1) / batches;
            return (int) Math.min(Integer.MAX_VALUE, epochs * batches);
        }
    }

    /** Ends a job after {@code patience} rounds in which the monitored figure has not gained more than {@code minChange}. */
    public record EarlyStopping(int patience, double minChange) {}

    /** Which hosts to use. An empty {@code only} admits any name, and a missing {@code device} any kind. */
    public record Hosts(
            int min,
            int max,
            List<HostName> only,
            @Nullable String device,
            @Nullable Long memoryBytes) {
        public Hosts(int min, int max, List<HostName> only, @Nullable String device) {
            this(min, max, only, device, null);
        }
    }

    /**
     * How long a host may be silent, and the most that it may take over one task.
     *
     * @param lateMillis the least by which a shard has to overrun its expected time to be late
     * @param siteMillis how long a site that has dropped out is waited for
     */
    public record Timeouts(long heartbeatMillis, long trainMillis, long lateMillis, long siteMillis) {
        /** For work that has neither shards nor sites. */
        public Timeouts(long heartbeatMillis, long trainMillis) {
            this(heartbeatMillis, trainMillis, 0, 0);
        }
    }
}

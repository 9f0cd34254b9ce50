package dev.assay.workflow.status;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Words;
import dev.assay.workflow.spec.JobSettings;
import dev.assay.workflow.spec.Monitor;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.verification.Odds;
import dev.assay.workflow.waiting.Waiting;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A job as it stands. {@code docs/cli.md} describes each field.
 *
 * @param protocol the one that the job started under. A document that names none is of protocol 1
 * @param run with {@code id}, names this execution of the job
 * @param round how many rounds are finished
 * @param modelRound the round that the model, its accuracy and its loss are from: the latest, until one is delivered
 * @param givenWeightsSha256 of the weights that the job started from, unless those came from its seed
 * @param reproducible whether the model is the same whichever hosts worked, and however fast
 * @param tradeOffs what the job's options gave up, in words
 * @param waiting missing unless it has been waiting for hosts for a moment
 * @param settings as {@link JobSettings} gives them
 * @param start how the starting weights did, once {@code keep: best} has compared them with the rounds
 * @param test how the delivered model does on {@code data.test}
 */
public record JobStatus(
        int version,
        int protocol,
        String id,
        String run,
        JobState state,
        @Words @Nullable String error,
        int round,
        int plannedRounds,
        @Nullable Finish finish,
        int modelRound,
        @Nullable Double accuracy,
        @Nullable Double loss,
        @Nullable Metrics metrics,
        @Nullable Sha256 weightsSha256,
        @Nullable Sha256 givenWeightsSha256,
        @Nullable Effort estimate,
        @Nullable Effort outcome,
        @Nullable Verification verification,
        @Nullable Boolean reproducible,
        @Words List<String> tradeOffs,
        @Nullable Federation federation,
        int reassignments,
        int rollbacks,
        List<Conviction> convictions,
        List<HostName> hosts,
        List<Shard> shards,
        List<RoundStatus> rounds,
        List<Note> notes,
        Payments ledger,
        @Nullable Stored stored,
        @Nullable Waiting waiting,
        @Nullable Map<String, Object> settings,
        @Nullable ModelScore start,
        @Nullable ModelScore test) {
    public static final int VERSION = 1;

    /** The protocol of a job that starts today. */
    public static final int PROTOCOL = 2;

    public JobStatus {
        protocol = Math.max(1, protocol);
    }

    /** A status of protocol 1. */
    public JobStatus(
            int version,
            String id,
            String run,
            JobState state,
            @Nullable String error,
            int round,
            int plannedRounds,
            @Nullable Finish finish,
            int modelRound,
            @Nullable Double accuracy,
            @Nullable Double loss,
            @Nullable Metrics metrics,
            @Nullable Sha256 weightsSha256,
            @Nullable Sha256 givenWeightsSha256,
            @Nullable Effort estimate,
            @Nullable Effort outcome,
            @Nullable Verification verification,
            @Nullable Boolean reproducible,
            List<String> tradeOffs,
            @Nullable Federation federation,
            int reassignments,
            int rollbacks,
            List<Conviction> convictions,
            List<HostName> hosts,
            List<Shard> shards,
            List<RoundStatus> rounds,
            List<Note> notes,
            Payments ledger,
            @Nullable Stored stored) {
        this(
                version,
                1,
                id,
                run,
                state,
                error,
                round,
                plannedRounds,
                finish,
                modelRound,
                accuracy,
                loss,
                metrics,
                weightsSha256,
                givenWeightsSha256,
                estimate,
                outcome,
                verification,
                reproducible,
                tradeOffs,
                federation,
                reassignments,
                rollbacks,
                convictions,
                hosts,
                shards,
                rounds,
                notes,
                ledger,
                stored,
                null,
                null,
                null,
                null);
    }

    /** The status of a job whose input has not been accepted, or not yet. */
    public static JobStatus unprepared(JobKey job, JobState state, @Nullable String error, Payments ledger) {
        return unprepared(PROTOCOL, job, state, error, List.of(), ledger);
    }

    /** The same with what has happened so far. */
    public static JobStatus unprepared(
            JobKey job, JobState state, @Nullable String error, List<Note> notes, Payments ledger) {
        return unprepared(PROTOCOL, job, state, error, notes, ledger);
    }

    /** The same under any protocol. */
    public static JobStatus unprepared(
            int protocol, JobKey job, JobState state, @Nullable String error, List<Note> notes, Payments ledger) {
        return new JobStatus(
                VERSION, protocol, job.id(), job.run(), state, error, 0, 0, null, 0, null, null, null, null, null, null,
                null, null, null, List.of(), null, 0, 0, List.of(), List.of(), List.of(), List.of(), notes, ledger,
                null, null, null, null, null);
    }

    public JobStatus because(@Nullable Waiting why) {
        return new JobStatus(
                version,
                protocol,
                id,
                run,
                state,
                error,
                round,
                plannedRounds,
                finish,
                modelRound,
                accuracy,
                loss,
                metrics,
                weightsSha256,
                givenWeightsSha256,
                estimate,
                outcome,
                verification,
                reproducible,
                tradeOffs,
                federation,
                reassignments,
                rollbacks,
                convictions,
                hosts,
                shards,
                rounds,
                notes,
                ledger,
                stored,
                why,
                settings,
                start,
                test);
    }

    /** That of the model on the rows that chose it. */
    public @Nullable Double figure(Monitor monitor) {
        if (modelRound > 0) {
            return rounds.get(modelRound - 1).figure(monitor);
        }
        return start == null ? null : start.figure(monitor);
    }

    public JobKey key() {
        return new JobKey(id, run);
    }

    /** This status once the workflow has closed. A job that was terminated never had the chance to say that it ended. */
    public JobStatus closed() {
        return closed("the workflow was terminated or timed out");
    }

    /** The same where the cause is known. */
    public JobStatus closed(String why) {
        if (state.ended()) {
            return this;
        }
        return new JobStatus(
                version,
                protocol,
                id,
                run,
                JobState.FAILED,
                why,
                round,
                plannedRounds,
                finish,
                modelRound,
                accuracy,
                loss,
                metrics,
                weightsSha256,
                givenWeightsSha256,
                estimate,
                outcome,
                verification,
                reproducible,
                tradeOffs,
                federation,
                reassignments,
                rollbacks,
                convictions,
                List.of(),
                List.of(),
                rounds,
                notes,
                ledger.closed(),
                stored,
                null,
                settings,
                start,
                test);
    }

    /**
     * The verification that applied.
     *
     * @param verified whether some part of every shard-round in the model was replayed
     * @param hiddenChange the largest of the rounds'; missing unless every round has one
     */
    public record Verification(
            Verify settings,
            Odds odds,
            Coverage coverage,
            boolean verified,
            Sha256 profile,
            Assurance assurance,
            @Nullable Double hiddenChange) {
        public Verification {
            assurance = Objects.requireNonNullElseGet(
                    assurance, () -> Assurance.of(coverage, settings.mode() == Verify.Mode.FULL));
            hiddenChange = assurance == Assurance.FULL ? Double.valueOf(0) : hiddenChange;
        }

        /** Of protocol 1, which measured no segment, and counted replicas that agreed as a replay in full. */
        public Verification(Verify settings, Odds odds, Coverage coverage, boolean verified, Sha256 profile) {
            this(
                    settings,
                    odds,
                    coverage,
                    verified,
                    profile,
                    Assurance.of(coverage, settings.mode() == Verify.Mode.FULL),
                    null);
        }
    }

    /** One shard of the round under way. */
    public record Shard(int shard, Stage stage, @Nullable HostName host) {}

    /** Where a shard stands within a round. */
    public enum Stage {
        WAITING,
        TRAINING,
        VERIFYING,
        DONE
    }

    /**
     * Something that happened. Only the latest are kept, and {@code number} counts them all.
     *
     * @param text the event in today's words
     * @param event missing from a note of protocol 1, which has only its words
     */
    public record Note(
            int number, @Words String text, @Nullable Event event) {
        public Note {
            text = event == null ? text : event.words();
        }

        public Note(int number, String text) {
            this(number, text, null);
        }
    }

    /**
     * Where the owner finds the model and the description of its inputs.
     *
     * @param inDoubt true while rounds that a convicted host had a part in are not reviewed, and else missing
     */
    public record Stored(
            Sealed weights, Sealed dataset, @Nullable Boolean inDoubt) {
        public Stored(Sealed weights, Sealed dataset) {
            this(weights, dataset, null);
        }
    }
}

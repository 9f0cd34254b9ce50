package dev.assay.orchestration.round;

import com.google.common.collect.Sets;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Statement;
import dev.assay.orchestration.pool.HostChooser;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.RoundRecord;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.verification.Draw;
import dev.assay.workflow.verification.Ending;
import dev.assay.workflow.verification.Judge;
import dev.assay.workflow.verification.Offence;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.ShardRound;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Where hosts may be far faster than the referee, they do all replaying, and it decides between them by single steps. */
record Disputes(HostChooser chooser, Witnesses witnesses, Referee referee, Tasks tasks, Convictions convictions) {

    /** Sets each verifier that differs against the trainer. Returns the hosts that are convicted or have lost their task. */
    Set<HostName> settle(Replays replays) {
        Submission submission = replays.result.submission();
        var trainer = new Party(
                submission.trainer().name(), true, submission.commitment().boundaries());
        Set<HostName> out = new HashSet<>();
        replays.byVerifier.forEach((verifier, replay) -> {
            if (!out.contains(trainer.host())) {
                List<Party> sides = List.of(trainer, new Party(verifier, false, replay.boundaries()));
                out.addAll(settle(submission.whole(), replays.assignment, submission.start(), sides));
            }
        });
        if (out.isEmpty() && !replays.byVerifier.isEmpty()) {
            // The assignment can be run, whatever these said.
            replays.faultClaims.forEach((host, task) -> tasks.lost(host, submission.work(), task));
            replays.faultClaims.clear();
            if (!isFinite(trainer.claims())
                    && replays.assignment.coversAll()
                    && replays.byVerifier.values().stream().allMatch(replay -> isFinite(replay.boundaries()))) {
                // No other norm matters, but this one would have the referee look for a job that diverges.
                tasks.lost(submission, TaskLoss.Cause.MALFORMED);
                out.add(trainer.host());
            }
        }
        return out;
    }

    /**
     * Whether a finished shard-round ends as its trainer said, by the replay of a drawn host that had no part in it.
     * It is empty where only the referee is left to ask. False convicts nobody by itself, as it may be one host's word.
     */
    Optional<Boolean> confirm(Assignment whole, Weights start, RoundRecord.Work work) {
        // No host learns the hash of the dataset, so none can foresee the lot.
        Sha256 seed = Statement.of("assay/review/1")
                .hash(whole.dataset().blob().sha256())
                .hash(work.ending().weights())
                .sha256();
        Set<HostName> involved = Sets.union(Set.of(work.trainer()), Set.copyOf(work.verifiers()));
        for (HostName drawn :
                new Draw(seed, List.of()).verifiers(chooser.allowed(involved).toList())) {
            Replay replay = witnesses.paidReplay(drawn, whole, any -> true).orElse(null);
            if (replay == null) {
                continue;
            }
            if (Ending.of(whole.work(), replay.boundaries()).equals(work.ending())) {
                return Optional.of(true);
            }
            if (!defends(whole, start, work, new Party(drawn, false, replay.boundaries()))) {
                return Optional.of(false);
            }
        }
        return Optional.empty();
    }

    /** Whether the trainer is still there, reaches its ending again, and wins against the host that says otherwise. */
    private boolean defends(Assignment whole, Weights start, RoundRecord.Work work, Party accuser) {
        Replay again = witnesses.replay(work.trainer(), whole).orElse(null);
        if (again == null) {
            return false;
        }
        List<Party> sides = List.of(new Party(work.trainer(), true, again.boundaries()), accuser);
        if (!Ending.of(whole.work(), again.boundaries()).equals(work.ending())) {
            convict(
                    whole,
                    sides.get(0),
                    whole.work().segments(),
                    new Dispute.Outcome(Set.of(), Map.of(work.trainer(), Offence.Kind.CONTRADICTION), null));
            return false;
        }
        return !settle(whole, whole, start, sides).contains(work.trainer());
    }

    private Set<HostName> settle(Assignment whole, Assignment replayed, Weights start, List<Party> sides) {
        OptionalInt boundary =
                Judge.firstOtherState(sides.get(0).claims(), sides.get(1).claims());
        if (boundary.isEmpty()) {
            return Set.of();
        }
        Dispute.Outcome outcome = new Dispute(witnesses, referee, tasks, start).settle(replayed, sides);
        if (!outcome.offenders().isEmpty()) {
            convict(whole, sides.get(0), boundary.getAsInt(), outcome);
        }
        return Sets.union(outcome.silent(), outcome.offenders().keySet());
    }

    /** An honest host seems false too if the model keeps state that no checkpoint holds, so another host looks for that. */
    private void convict(Assignment whole, Party trainer, int boundary, Dispute.Outcome outcome) {
        if (chooser.allowed(outcome.offenders().keySet()).toList().stream()
                        .anyMatch(host -> findsThatItRepeats(host, whole.twice(boundary), trainer, outcome.segment()))
                || referee.modelRepeats(whole, boundary, trainer.claims(), ruled(outcome.segment()))) {
            ShardRound work = whole.work();
            outcome.offenders()
                    .forEach((host, kind) -> convictions.convict(
                            new Conviction(host, work.round(), work.shard(), new Offence(kind, boundary - 1, null))));
        }
    }

    /** It compares one machine's runs with each other. A party's word in that would let it have the model blamed. */
    private boolean findsThatItRepeats(HostName host, Assignment twice, Party trainer, @Nullable Assignment segment) {
        Optional<List<Boundary>> fromCheckpoint = segment == null
                ? Optional.of(List.of())
                : witnesses.replay(host, segment).map(Replay::boundaries);
        Predicate<Replay> repeats = replay -> Judge.repeats(trainer.claims(), fromCheckpoint.orElseThrow(), replay);
        return fromCheckpoint.isPresent()
                && witnesses.paidReplay(host, twice, repeats).filter(repeats).isPresent();
    }

    private List<Boundary> ruled(@Nullable Assignment segment) {
        Replay truth =
                segment == null ? null : referee.replay(segment, List.of()).replay();
        return truth == null ? List.of() : truth.boundaries();
    }

    private static boolean isFinite(List<Boundary> boundaries) {
        return boundaries.stream().allMatch(boundary -> Double.isFinite(boundary.norm()));
    }
}

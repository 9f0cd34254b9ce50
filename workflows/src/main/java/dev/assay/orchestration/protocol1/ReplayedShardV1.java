package dev.assay.orchestration.protocol1;

import dev.assay.crypto.Sha256;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.verification.Commitment;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A shard of the owner's rows: given to host after host until a result is verified. */
final class ReplayedShardV1 extends ShardV1 {
    // With no referee, this long without a host that has not tried yet means that the job has tried them all.
    private static final Duration LAST_CALL = Duration.ofSeconds(30);

    private final Map<Sha256, HostName> disputedResults = new HashMap<>();
    private @Nullable String claimedFault;

    ReplayedShardV1(PartsV1 parts, int round, int shard, Weights start) {
        super(parts, round, shard, start);
    }

    @Override
    void train() {
        RaceV1 race = new RaceV1(parts, assignment, barred, host -> enter(JobStatus.Stage.TRAINING, host));
        try {
            while (!isAccepted()) {
                if (race.isEmpty()) {
                    requireUntriedHost();
                }
                settle(judge(race.next(), race));
                if (!isAccepted() && !race.isEmpty()) {
                    enter(JobStatus.Stage.TRAINING, null);
                }
            }
            if (parts.terms().job().replicas() == 1) {
                // A backup that won has the shard's data now.
                var unusedEarlierHome = parts.pool().move(work().shard(), trainer());
            }
        } finally {
            race.end(isAccepted() ? trainer() : null);
        }
    }

    @Override
    void settle(VerdictV1 verdict) {
        if (verdict instanceof VerdictV1.Disputed dispute) {
            HostName trainer = dispute.submission().trainer().name();
            disputedResults.put(dispute.submission().commitment().end().weights(), trainer);
            barred.add(trainer);
            barred.addAll(dispute.verifiers());
        } else if (verdict instanceof VerdictV1.FaultClaimed claim) {
            barred.add(claim.trainer());
            claimedFault = claim.fault();
        }
        super.settle(verdict);
    }

    private void requireUntriedHost() {
        String fault = claimedFault;
        if (fault != null
                && disputedResults.isEmpty()
                && !Workflow.await(LAST_CALL, () -> !parts.pool().usable(barred).isEmpty())) {
            throw FailureType.JOB_FAULT.failure(work().place() + ", on every host: " + fault);
        }
    }

    private VerdictV1 judge(RaceV1.Entrant entrant, RaceV1 race) {
        HeldHost trainer = entrant.host();
        wages = List.of(entrant.wage());
        enter(JobStatus.Stage.VERIFYING, trainer.name());
        if (!(entrant.task().get() instanceof ReplyV1.Loss<Commitment> loss)) {
            return corroborated(
                    race.finished().isEmpty()
                            ? parts.verification().verify(submission(entrant), barred)
                            : compare(entrant, race));
        }
        // If the referee meets the fault too, it throws.
        if (loss.claimsFault() && parts.referee().replay(assignment, List.of()).replay() == null) {
            return new VerdictV1.FaultClaimed(trainer.name(), loss.reason());
        }
        parts.pool().lost(trainer.name(), trainer.lease(), work().place(), loss);
        return new VerdictV1.Rejected();
    }

    /** Results that match verify each other. Where they differ one is false, which a sample could miss. */
    private VerdictV1 compare(RaceV1.Entrant first, RaceV1 race) {
        List<RaceV1.Entrant> all =
                Stream.concat(Stream.of(first), race.finished().stream()).toList();
        all.forEach(race::withdraw);
        wages = all.stream().map(RaceV1.Entrant::wage).toList();
        boolean agreed = all.stream()
                        .map(entrant -> submission(entrant).commitment().boundaries())
                        .distinct()
                        .count()
                == 1;
        List<VerdictV1.Accepted> sound = new ArrayList<>();
        VerdictV1 last = new VerdictV1.Rejected();
        for (RaceV1.Entrant entrant : all) {
            SubmissionV1 submission = submission(entrant);
            last = agreed
                    ? parts.verification().unreplayed(submission)
                    : parts.verification().contested(submission, barred);
            if (!agreed
                    && last instanceof VerdictV1.Accepted result
                    && !result.coverage().equals(Coverage.FULL)) {
                last = new VerdictV1.Disputed(submission, Set.of());
            }
            if (last instanceof VerdictV1.Accepted result) {
                sound.add(result);
            } else {
                entrant.wage().settle(false);
                wages = wages.stream()
                        .filter(wage -> !wage.equals(entrant.wage()))
                        .toList();
            }
        }
        if (sound.isEmpty() || !agreed) {
            return sound.isEmpty() ? last : sound.get(0);
        }
        VerdictV1.Accepted own = sound.get(0);
        List<HostName> others = sound.stream()
                .skip(1)
                .map(result -> result.submission().trainer().name())
                .toList();
        return others.size() >= parts.terms().job().verify().verifiers()
                ? new VerdictV1.Accepted(own.submission(), own.draw(), Coverage.FULL, others, false)
                : parts.verification().sample(own.submission(), own.draw(), barred);
    }

    private SubmissionV1 submission(RaceV1.Entrant entrant) {
        return new SubmissionV1(
                entrant.host(), work(), start, entrant.commitment().orElseThrow(), entrant.started());
    }

    /** A result that nobody was left to verify has been repeated in full if a disputed trainer reached it too. */
    private VerdictV1 corroborated(VerdictV1 verdict) {
        if (verdict instanceof VerdictV1.Accepted result && result.coverage().equals(Coverage.UNVERIFIED)) {
            HostName earlier =
                    disputedResults.get(result.submission().commitment().end().weights());
            if (earlier != null) {
                return new VerdictV1.Accepted(
                        result.submission(), result.draw(), Coverage.FULL, List.of(earlier), false);
            }
        }
        return verdict;
    }
}

package dev.assay.orchestration.round;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Statement;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.Claim;
import dev.assay.workflow.spec.Sync;
import dev.assay.workflow.spec.Verifies;
import dev.assay.workflow.verification.Draw;
import dev.assay.workflow.work.Assignment;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The shards of a job that repeats an ended one. A host that the lot names trains each shard-round again, and if it
 * reaches what the first trainer signed, that is the replay. If not, the referee says who is false, and the job goes on
 * from the true weights as any job in full mode.
 */
final class RepeatedShards extends ArrangedShards {
    private static final Duration FOR_IDLE_HOSTS = Duration.ofSeconds(5);

    private final Verifies earlier;
    private final Referee referee;
    private int loadedRound;
    private Map<Integer, Claim> claims = Map.of();

    RepeatedShards(PackedShards packed, Verifies earlier, Referee referee) {
        super(packed);
        this.earlier = earlier;
        this.referee = referee;
    }

    @Override
    public void deal() {
        packed.deal();
    }

    /** Whatever closed the first job's rounds, these have exactly what those had. */
    @Override
    public Sync sync() {
        return Sync.ALL;
    }

    @Override
    public List<Integer> lineUp(Progress progress) {
        int round = progress.round() + 1;
        if (loadedRound == 0) {
            Workflow.await(FOR_IDLE_HOSTS, this::hasEnoughHosts);
        }
        if (loadedRound != round) {
            claims = new TreeMap<>(
                    Maps.uniqueIndex(Stubs.owner("round " + round).loadClaims(earlier.claims(), round), Claim::shard));
            loadedRound = round;
        }
        return claims.isEmpty() ? packed.lineUp(progress) : List.copyOf(claims.keySet());
    }

    @Override
    public Shard shard(Progress progress, int index) {
        Claim claim = claims.get(index);
        int before = progress.round() - (claim == null ? 0 : claim.staleness());
        Weights start = progress.weightsAfter(before);
        Assignment whole = packed.terms().whole(before + 1, index, start);
        Verification verification = packed.verification();
        if (claim == null || !claim.start().weights().equals(start.sha256())) {
            return packed.shard(whole, start, verification::attempt);
        }
        Optional<HostName> first = draw(claim);
        first.ifPresent(host -> packed.chooser().move(index, host));
        // A lot among fewer hosts than the first job asked for is not trusted: an accomplice may have been there alone.
        Optional<HostName> drawn = first.filter(host -> hasEnoughHosts());
        return packed.shard(
                whole,
                start,
                (trainers, barred) -> verification.attempt(
                        trainers,
                        Sets.union(barred, Set.of(claim.trainer())),
                        (result, others) -> compare(result, claim, drawn, others)));
    }

    private boolean hasEnoughHosts() {
        return packed.chooser().allowed(Set.of()).count() >= earlier.fewestHosts();
    }

    /** No host learns the hash of the stored claims, so none can foresee the lot. */
    private Optional<HostName> draw(Claim claim) {
        Sha256 seed = Statement.of("assay/repetition/1")
                .hash(earlier.claims().blob().sha256())
                .number(claim.round())
                .number(claim.shard())
                .sha256();
        return new Draw(seed, List.of())
                .verifiers(packed.chooser().allowed(Set.of(claim.trainer())).toList()).stream()
                        .findFirst();
    }

    /** Anything but a match by the drawn host goes to the referee: a second lot would be a second chance for accomplices. */
    private Verdict compare(CheckedResult result, Claim claim, Optional<HostName> drawn, Set<HostName> barred) {
        Submission repeated = result.submission();
        if (!repeated.commitment().boundaries().get(0).equals(claim.start())) {
            // The first trainer went on from another host's false optimizer state, and is not to blame for that.
            return packed.verification().verify(result, barred);
        }
        boolean same = repeated.ending().equals(claim.end());
        if (same && drawn.equals(Optional.of(repeated.trainer().name()))) {
            return packed.terms().job().verify().verifiers() == 1
                    ? new Verdict.Repeated(result, claim.trainer())
                    : packed.verification().verify(result, barred);
        }
        Verdict verdict =
                referee.prove(result).orElseGet(() -> packed.verification().verify(result, barred));
        if (!same && verdict instanceof Verdict.Proved) {
            try {
                var unusedAsItConvicts =
                        referee.confirms(repeated.whole(), claim.end(), claim.trainer(), claim.round());
            } catch (Referee.UnloadableState e) {
                throw FailureType.JOB_FAULT.failure(
                        repeated.work().place() + ": the model failed on steps that it had taken before");
            }
        }
        return verdict;
    }
}

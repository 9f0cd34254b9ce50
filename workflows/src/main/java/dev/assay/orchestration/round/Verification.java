package dev.assay.orchestration.round;

import com.google.common.collect.Sets;
import dev.assay.orchestration.flow.Branch;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.verification.Draw;
import dev.assay.workflow.verification.Suspicion;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/** The protocol for one shard-round. Each step's detail is one call away. */
record Verification(
        Verify settings,
        Journal journal,
        ResultChecks checks,
        Openings openings,
        SlowOpenings slow,
        Verifiers verifiers,
        Referee referee,
        Optional<Disputes> disputes) {
    /** One attempt: train, check, and verify. The barred hosts take no part in it. */
    Verdict attempt(Trainers.Race trainers, Set<HostName> barred) {
        return attempt(trainers, barred, this::verify);
    }

    /** The same with another way to verify. */
    Verdict attempt(
            Trainers.Race trainers, Set<HostName> barred, BiFunction<CheckedResult, Set<HostName>, Verdict> verify) {
        try {
            List<Submission> submissions = trainers.train();
            List<CheckedResult> results = checks.checkAll(submissions);
            trainers.propose(results.get(0));
            // Nobody drew the replicas, so that they agree shows nothing, and none may vouch for another.
            Set<HostName> others = new HashSet<>(barred);
            submissions.forEach(replica -> others.add(replica.trainer().name()));
            if (Submission.differ(submissions)) {
                return replayEach(results, others);
            }
            Verdict verdict = verify.apply(results.get(0), others);
            return verdict instanceof Verdict.Rejected
                    ? replayEach(results.subList(1, results.size()), others)
                    : verdict;
        } catch (Rejection rejection) {
            return rejection.verdict();
        }
    }

    /** Draw, open, replay, referee. */
    Verdict verify(CheckedResult result, Set<HostName> barred) {
        Draw even = result.draw(settings);
        if (even.segments().isEmpty()) {
            return new Verdict.Unverified(result);
        }
        if (even.segments().size() == result.submission().work().segments()) {
            return replayWhole(result, barred);
        }
        Branch<Sample> opening = Branch.start(() -> openings.sample(result, even));
        Replays whole = new Replays(result, Sample.whole(result), settings.verifiers());
        return slow.overtake(opening, result.submission(), barred, () -> replay(whole, barred))
                // An opening that comes at last does not undo what a replay has shown meanwhile.
                .orElseGet(() -> whole.agree()
                        ? replay(new Replays(result, opening.get(), settings.verifiers()), barred)
                        : callReferee(whole, barred));
    }

    /** Replays all of a result that stands out. Its verifiers so far may be accomplices, so others do it if they can. */
    Verdict replayInFull(Verdict.Accepted accepted, Suspicion why, Set<HostName> barred) {
        CheckedResult result = accepted.result();
        journal.note(result.submission().replayedInFull(why));
        Verdict verdict = replayWhole(result, Sets.union(barred, Set.copyOf(accepted.verifiers())));
        if (!(verdict instanceof Verdict.Unverified)) {
            return verdict;
        }
        return accepted.coverage().equals(Coverage.SAMPLED) ? replayWhole(result, barred) : accepted;
    }

    /** Has the referee alone replay all of a result. Empty if there is no referee. */
    Optional<Verdict> prove(CheckedResult result) {
        return referee.prove(result);
    }

    /** Where the referee is slow, has hosts replay a result first. Empty if it still takes the referee's proof. */
    Optional<Verdict> refute(CheckedResult result) {
        return disputes.map(narrowed -> replayWhole(result, Set.of()))
                .filter(verdict -> verdict instanceof Verdict.Proved || !(verdict instanceof Verdict.Accepted));
    }

    private Verdict replayWhole(CheckedResult result, Set<HostName> barred) {
        return replay(new Replays(result, Sample.whole(result), settings.verifiers()), barred);
    }

    private Verdict replay(Replays replays, Set<HostName> barred) {
        verifiers.fill(replays, barred);
        if (replays.bearItOut()) {
            return replays.accept();
        }
        if (wereOpenedTruly(replays)) {
            return callReferee(replays, barred);
        }
        // A checkpoint that wears its verifier out must not buy a second lot.
        boolean wornOut = replays.wasGivenUp
                && replays.faultClaims.isEmpty()
                && verifiers.terms().refereeStandsIn();
        return (wornOut ? prove(replays.result) : Optional.<Verdict>empty())
                .orElseGet(() -> replayWhole(replays.result, Sets.union(barred, replays.byVerifier.keySet())));
    }

    /** A verifier that has answered all the same did not check its start, and is not paid. */
    private boolean wereOpenedTruly(Replays replays) {
        boolean truly = false;
        try {
            truly = openings.wereTrue(replays.result.submission(), replays.assignment);
            return truly;
        } finally {
            if (!truly) {
                replays.pay(false);
            }
        }
    }

    private Verdict callReferee(Replays replays, Set<HostName> barred) {
        return disputes.isPresent() && replays.ruling == null
                ? narrow(disputes.get(), replays, barred)
                : haveRefereeReplay(replays, barred);
    }

    /** Winning a dispute clears nobody, since accomplices can stage one. The referee replays only if no host is left to. */
    private Verdict narrow(Disputes narrowed, Replays replays, Set<HostName> barred) {
        Set<HostName> out;
        try {
            out = narrowed.settle(replays);
        } catch (RuntimeException e) {
            replays.pay(false);
            throw e;
        }
        if (out.isEmpty() && replays.areComplete()) {
            // They differ in a declared norm, on which nothing rests.
            return replays.accept();
        }
        if (out.isEmpty() && replays.assignment.coversAll()) {
            return haveRefereeReplay(replays, barred);
        }
        replays.payIf(verifier -> !out.contains(verifier));
        if (out.contains(replays.result.submission().trainer().name())) {
            return new Verdict.Rejected();
        }
        if (!out.isEmpty()) {
            return replay(new Replays(replays.result, replays.sample, settings.verifiers()), Sets.union(barred, out));
        }
        // False sketches, or checkpoints that a verifier could not load: a replay from the round's start needs neither.
        return replays.wasGivenUp || !replays.agree()
                ? replayWhole(replays.result, Sets.union(barred, replays.claimants()))
                : haveRefereeReplay(replays, barred);
    }

    private Verdict haveRefereeReplay(Replays replays, Set<HostName> barred) {
        boolean paid = false;
        try {
            Verdict verdict = referee.decide(replays).orElseGet(() -> withoutReferee(replays, barred));
            // Of hosts that disagree with no referee, one is lying. A convicted verifier has forfeited its pay anyway.
            paid = !(verdict instanceof Verdict.Disputed);
            return verdict;
        } finally {
            replays.pay(paid);
        }
    }

    private Verdict withoutReferee(Replays replays, Set<HostName> barred) {
        if (!replays.agree()) {
            return replays.dispute(replays.byVerifier.keySet());
        }
        // A trainer must not get through by opening checkpoints that no honest verifier can load.
        if (!replays.assignment.needsNoOpening() && replays.wasGivenUp) {
            return replayWhole(replays.result, barred);
        }
        return replays.byVerifier.isEmpty() && !replays.faultClaims.isEmpty()
                ? replays.dispute(replays.claimants())
                : replays.accept();
    }

    /** For replicas of which some are false, which a sample could miss. The first that is proved true stands. */
    private Verdict replayEach(List<CheckedResult> results, Set<HostName> barred) {
        Verdict standing = new Verdict.Rejected();
        for (CheckedResult result : results) {
            Verdict verdict = (disputes.isPresent() ? Optional.<Verdict>empty() : prove(result))
                    .orElseGet(() -> replayInFull(new Verdict.Unverified(result), Suspicion.CONTRADICTED, barred));
            if (verdict instanceof Verdict.Unverified) {
                verdict = new Verdict.Disputed(result.submission(), Set.of());
            }
            if (!(verdict instanceof Verdict.Accepted)) {
                result.submission().wage().settle(false);
            }
            standing = standing instanceof Verdict.Accepted ? standing : verdict;
        }
        return standing;
    }
}

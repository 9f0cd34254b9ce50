package dev.assay.orchestration.round;

import dev.assay.workflow.message.HostName;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Draw;
import dev.assay.workflow.verification.Screens;
import dev.assay.workflow.verification.Suspicion;
import dev.assay.workflow.work.Assignment;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The protocol for one shard-round. Each step's detail is one call away. */
final class Verification {
    private final Verify settings;
    private final Journal journal;
    private final ResultChecks checks;
    private final Openings openings;
    private final Verifiers verifiers;
    private final Referee referee;

    Verification(
            Verify settings,
            Journal journal,
            ResultChecks checks,
            Openings openings,
            Verifiers verifiers,
            Referee referee) {
        this.settings = settings;
        this.journal = journal;
        this.checks = checks;
        this.openings = openings;
        this.verifiers = verifiers;
        this.referee = referee;
    }

    /** One attempt: train, check, draw, open, replay, referee. The barred hosts take no part in it. */
    Verdict attempt(Trainers.Race trainers, Set<HostName> barred) {
        try {
            List<Submission> submissions = trainers.train();
            if (Submission.differ(submissions)) {
                return replayEach(submissions, barred);
            }
            List<CheckedResult> results = checks.checkAll(submissions);
            CheckedResult result = results.get(0);
            if (results.size() > settings.verifiers()) {
                return Verdict.Verified.byReplicas(results);
            }
            Draw draw = draw(result);
            if (draw.segments().isEmpty()) {
                return new Verdict.Unverified(result);
            }
            Assignment opened = openings.open(result.submission(), draw);
            Replays replays = verifiers.replay(result, draw, opened, barred);
            return replays.bearItOut() ? replays.accept() : callReferee(replays, barred);
        } catch (Rejection rejection) {
            return rejection.verdict();
        }
    }

    /** Has other hosts replay all of a result that stands out. */
    Verdict replayInFull(CheckedResult result, Suspicion why, Set<HostName> barred) {
        journal.note(result.submission().replayedInFull(why));
        return replayWhole(result, barred);
    }

    /** Has the referee alone replay all of a result. Empty if there is no referee. */
    Optional<Verdict> prove(CheckedResult result) {
        return referee.prove(result);
    }

    /** The segments that the lot gives, and those that the screen of segments adds. */
    private Draw draw(CheckedResult result) {
        Draw draw = result.draw(settings);
        Commitment commitment = result.submission().commitment();
        int segments = result.submission().work().segments();
        if (settings.mode() == Verify.Mode.NONE || draw.segments().size() == segments) {
            return draw;
        }
        List<Integer> warmUp = Screens.warmUp(commitment, segments);
        // Where nothing was drawn, a replay of the warm-up alone would pass for a sample.
        if (Screens.hasOutsizedSegment(commitment, segments) || (draw.segments().isEmpty() && !warmUp.isEmpty())) {
            journal.note(result.submission().replayedInFull(Suspicion.OUTSIZED_SEGMENT));
            return draw.with(IntStream.range(0, segments).boxed().toList());
        }
        return draw.with(warmUp);
    }

    private Verdict replayWhole(CheckedResult result, Set<HostName> barred) {
        Replays replays = verifiers.replay(
                result, result.draw(settings), result.submission().whole(), barred);
        return replays.bearItOut() ? replays.accept() : callReferee(replays, barred);
    }

    private Verdict callReferee(Replays replays, Set<HostName> barred) {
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
        if (!replays.byVerifier.isEmpty() || replays.faultClaims.isEmpty()) {
            return replays.agree() ? replays.accept() : replays.dispute(replays.byVerifier.keySet());
        }
        // A trainer must not get through unverified by opening checkpoints that no verifier can load.
        return replays.assignment.coversAll()
                ? replays.dispute(replays.faultClaims.keySet().stream()
                        .map(HeldHost::name)
                        .collect(Collectors.toSet()))
                : replayWhole(replays.result, barred);
    }

    /** Of replicas that differ one is false, which a sample could miss. The first that is proved true stands. */
    private Verdict replayEach(List<Submission> submissions, Set<HostName> barred) {
        Verdict standing = new Verdict.Rejected();
        for (Submission submission : submissions) {
            Verdict verdict;
            try {
                CheckedResult result = checks.check(submission);
                verdict = prove(result).orElseGet(() -> replayInFull(result, Suspicion.CONTRADICTED, barred));
            } catch (Rejection rejection) {
                verdict = rejection.verdict();
            }
            if (verdict instanceof Verdict.Unverified) {
                verdict = new Verdict.Disputed(submission, Set.of());
            }
            if (!(verdict instanceof Verdict.Accepted)) {
                submission.wage().settle(false);
            }
            standing = standing instanceof Verdict.Accepted ? standing : verdict;
        }
        return standing;
    }
}

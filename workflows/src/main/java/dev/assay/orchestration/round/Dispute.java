package dev.assay.orchestration.round;

import dev.assay.orchestration.flow.Parallel;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.Inspection;
import dev.assay.workflow.verification.Judge;
import dev.assay.workflow.verification.Offence;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.ShardRound;
import dev.assay.workflow.work.Stretch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Narrows a difference between two hosts down to one step, which the referee runs. Both cut the first segment on which
 * they differ into pieces and sign each piece's end, until a piece is one step.
 *
 * <p>It shows only who is false. The other side may be an accomplice that has lied elsewhere.
 */
final class Dispute {
    private final Witnesses witnesses;
    private final Referee referee;
    private final Tasks tasks;
    private final Weights roundStart;
    private final Set<HostName> silent = new LinkedHashSet<>();
    private final Map<HostName, Offence.Kind> offenders = new LinkedHashMap<>();
    private @Nullable Assignment firstSegment;

    /**
     * How it ended. At least one side is in it.
     *
     * @param silent those that lost their task, which proves nothing against them
     * @param offenders those that signed something false, provided that the model repeats itself
     * @param segment the first that was in dispute, from its agreed checkpoint; missing if it was the encoding
     */
    record Outcome(
            Set<HostName> silent,
            Map<HostName, Offence.Kind> offenders,
            @Nullable Assignment segment) {}

    Dispute(Witnesses witnesses, Referee referee, Tasks tasks, Weights roundStart) {
        this.witnesses = witnesses;
        this.referee = referee;
        this.tasks = tasks;
        this.roundStart = roundStart;
    }

    /** The two sides have run the assignment, and reached different states. */
    Outcome settle(Assignment assignment, List<Party> sides) {
        narrow(assignment, sides);
        return new Outcome(silent, offenders, firstSegment);
    }

    private void narrow(Assignment assignment, List<Party> sides) {
        ShardRound work = assignment.work();
        int segment = Judge.firstOtherState(sides.get(0).claims(), sides.get(1).claims())
                        .orElseThrow()
                - 1;
        Sealed start = agreedCheckpoint(assignment, sides, segment).orElse(null);
        if (start == null) {
            return;
        }
        SegmentRange disputed = new SegmentRange(segment, segment + 1);
        if (firstSegment == null && segment < work.segments()) {
            firstSegment = assignment.only(work, disputed, start);
        }
        if (segment == work.segments()) {
            judgeEncoding(work, sides, start);
        } else if (work.stepsIn(disputed) == 1) {
            judgeStep(assignment.only(work, disputed, start), sides);
        } else {
            Assignment pieces = assignment.only(work.finer(), work.piecesOf(segment), start);
            List<Party> finer = signPieces(pieces, sides, segment + 1);
            if (finer.size() == sides.size()) {
                narrow(pieces, finer);
            }
        }
    }

    /** Either side can make it. */
    private Optional<Sealed> agreedCheckpoint(Assignment assignment, List<Party> sides, int boundary) {
        Stretch before = assignment.stretches().stream()
                .filter(stretch -> stretch.range().from() <= boundary)
                .max(Comparator.comparingInt(stretch -> stretch.range().from()))
                .orElseThrow();
        if (before.range().from() == boundary) {
            return Optional.of(before.start());
        }
        Assignment way = assignment.only(
                assignment.work(), new SegmentRange(before.range().from(), boundary), before.start());
        for (Party side : sides) {
            Optional<Sealed> checkpoint = witnesses.reach(side.host(), way, side.at(boundary), roundStart);
            if (checkpoint.isPresent()) {
                return checkpoint;
            }
            silent.add(side.host());
        }
        return Optional.empty();
    }

    /** Returns the sides whose pieces end where they had said that the segment does. */
    private List<Party> signPieces(Assignment pieces, List<Party> sides, int boundary) {
        Map<HostName, Replay> signed = new HashMap<>();
        Parallel.forEach(
                sides,
                side -> witnesses.replay(side.host(), pieces).ifPresent(replay -> signed.put(side.host(), replay)));
        List<Party> standing = new ArrayList<>();
        for (Party side : sides) {
            Replay replay = signed.get(side.host());
            if (replay == null) {
                silent.add(side.host());
            } else if (side.claiming(replay.boundaries())
                    .at(pieces.ranges().get(0).to())
                    .isSameState(side.at(boundary))) {
                standing.add(side.claiming(replay.boundaries()));
            } else {
                offenders.put(side.host(), Offence.Kind.CONTRADICTION);
            }
        }
        return standing;
    }

    private void judgeStep(Assignment step, List<Party> sides) {
        Replay truth = referee.replay(step, List.of()).replay();
        for (Party side : sides) {
            if (truth == null) {
                undecided(side, step.work());
            } else if (!side.at(step.ranges().get(0).to())
                    .isSameState(truth.boundaries().get(0))) {
                offenders.put(side.host(), side.isTrainer() ? Offence.Kind.FALSE_SEGMENT : Offence.Kind.FALSE_REPLAY);
            }
        }
    }

    private void judgeEncoding(ShardRound work, List<Party> sides, Sealed trained) {
        for (Party side : sides) {
            Inspection.Finding finding = tasks.owner()
                    .ask(
                            work.place() + ", " + side.host(),
                            2 * roundStart.sealed().blob().size(),
                            owner -> owner.checkEncoding(
                                    trained, side.at(work.segments()), side.at(work.lastBoundary()), work, roundStart));
            if (finding == Inspection.Finding.BREACH) {
                offenders.put(side.host(), side.isTrainer() ? Offence.Kind.FALSE_ENCODING : Offence.Kind.FALSE_REPLAY);
            } else if (finding == Inspection.Finding.MISSING) {
                undecided(side, work);
            }
        }
    }

    private void undecided(Party side, ShardRound work) {
        witnesses.dismiss(side.host(), work, TaskLoss.Cause.UNDECIDED);
        silent.add(side.host());
    }
}

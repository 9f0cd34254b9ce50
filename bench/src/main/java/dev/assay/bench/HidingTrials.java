package dev.assay.bench;

import com.google.common.math.Quantiles;
import dev.assay.compute.sketch.Sketch;
import dev.assay.compute.sketch.Sketcher;
import dev.assay.crypto.Signature;
import dev.assay.crypto.Statement;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Tensors;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.verification.Draw;
import dev.assay.workflow.verification.LieBound;
import dev.assay.workflow.verification.SegmentSizes;
import dev.assay.workflow.work.ShardRound;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded draws on one shard-round, with its real sketches, against a cheat that hides as well as it can. */
final class HidingTrials {
    /** The shares of the honest update that a cheat may also undo, so that its change points less along the result. */
    static final List<Double> UNDONE = List.of(0.0, 0.5, 1.0);

    private final ShardRound work;
    private final int checks;
    private final List<Trial> trials = new ArrayList<>();

    /** One draw, with the sketch of each backdoor. */
    private record Trial(
            Draw even, Sketcher sketcher, List<Sketch> honest, SegmentSizes sizes, List<double[]> backdoors) {}

    /** Each false end was made from {@code planted}. */
    HidingTrials(ReferenceRound round, int segments, int draws, Tensors planted, List<Tensors> falseEnds) {
        this.work = round.work(segments);
        this.checks = segments / 10;
        List<Checkpoint> states = round.checkpoints(segments);
        for (int number = 0; number < draws; number++) {
            var signature = new Signature(
                    Statement.of("trial").number(number).sha256().hex().repeat(2));
            Draw even = Draw.of(signature, new Verify(Verify.Mode.SAMPLE, segments, checks, 1, 1), segments);
            Sketcher sketcher = new Sketcher(work, even.sketchSeed());
            List<Sketch> honest = IntStream.rangeClosed(0, segments)
                    .mapToObj(at -> sketcher.sketch(at, states.get(at)))
                    .toList();
            Sketch before = sketcher.sketch(0, Checkpoint.fresh(planted));
            List<double[]> backdoors = falseEnds.stream()
                    .map(end -> Hiding.difference(
                            List.of(before, sketcher.sketch(0, Checkpoint.fresh(end))), 0, 1, Sketch.Part.WEIGHTS))
                    .toList();
            trials.add(
                    new Trial(even, sketcher, honest, sketcher.measure(honest).orElseThrow(), backdoors));
        }
    }

    /** As released, where a declared norm is believed. */
    double caughtByTheEvenDraw(IntPredicate isFalse) {
        return share(trial -> trial.even.segments().stream().anyMatch(isFalse::test));
    }

    /** For a host that leaves these segments out. */
    double caughtIdling(IntPredicate isFalse) {
        List<Integer> idle =
                IntStream.range(0, work.segments()).filter(isFalse).boxed().toList();
        return share(trial -> isCaught(trial, Hiding.IN_THE_SMALLEST, idle, change(trial, 0, 0, 0)));
    }

    /** The least over these ways of hiding, and every number of false segments. */
    double caught(List<Hiding> ways, int backdoor, double scale, double undone) {
        double least = 1;
        for (Hiding hiding : ways) {
            for (int count = 1; count < work.segments(); count++) {
                int pieces = count;
                Function<Trial, List<Integer>> lies = trial -> hiding.falseSegments(pieces, trial.sizes.sizes());
                // The even draw alone only gets surer from here on.
                if (share(trial -> !Collections.disjoint(trial.even.segments(), lies.apply(trial))) >= least) {
                    break;
                }
                least = Math.min(
                        least,
                        share(trial ->
                                isCaught(trial, hiding, lies.apply(trial), change(trial, backdoor, scale, undone))));
            }
        }
        return least;
    }

    /** What a result would state of the honest shard-round, at the median. */
    double statedMovement() {
        return Quantiles.median()
                .compute(trials.stream()
                        .map(trial -> bound(trial.sizes).hiddenMovement(0))
                        .toList());
    }

    /** The most segments that any draw replays, of the honest shard-round or with the backdoor in its last twentieth. */
    int mostReplayed(int backdoor) {
        List<Integer> last = Hiding.AT_THE_END.falseSegments(
                work.segments() / 20, trials.get(0).sizes.sizes());
        return trials.stream()
                .flatMap(trial -> Stream.of(
                        bound(trial.sizes).draw(trial.even),
                        draw(trial, Hiding.AT_THE_END, last, change(trial, backdoor, 1, 0))))
                .mapToInt(draw -> draw.segments().size())
                .max()
                .orElseThrow();
    }

    private double[] change(Trial trial, int backdoor, double scale, double undone) {
        double[] change = Hiding.difference(trial.honest, 0, work.segments(), Sketch.Part.WEIGHTS);
        Arrays.setAll(change, i -> scale * trial.backdoors.get(backdoor)[i] - undone * change[i]);
        return change;
    }

    private boolean isCaught(Trial trial, Hiding hiding, List<Integer> lies, double[] change) {
        return !Collections.disjoint(trial.even.segments(), lies)
                || !Collections.disjoint(draw(trial, hiding, lies, change).segments(), lies);
    }

    private Draw draw(Trial trial, Hiding hiding, List<Integer> lies, double[] change) {
        double kept = Math.pow(work.recipe().model().optimizer().momentum(), (double) work.steps() / work.segments());
        return bound(trial.sketcher
                        .measure(hiding.sketches(trial.honest, lies, change, kept))
                        .orElseThrow())
                .draw(trial.even);
    }

    private LieBound bound(SegmentSizes sizes) {
        return new LieBound(checks, sizes, work.recipe().model().optimizer());
    }

    private double share(Predicate<Trial> caught) {
        return (double) trials.parallelStream().filter(caught).count() / trials.size();
    }
}

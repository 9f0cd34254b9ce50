package dev.assay.workflow.verification;

import dev.assay.executor.Optimizer;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Makes a larger lie the likelier to be caught. A false change that is spread thinly takes many segments, and the even
 * draw finds one. Otherwise some segment is larger than the mean, or did more than its share of the update, and further
 * segments are drawn by that excess.
 */
public final class LieBound {
    // A sketch measures a size to within 4.4%, and a cheat can choose to replace the smallest segments.
    private static final double MARGIN = 1.1;

    // True steps mostly undo each other, and the pieces of a false change cannot. So a segment's way along the update
    // says more than its size, though a sketch gives it only to within a sixteenth of that size.
    private static final double WORTH_OF_ALONG = 16;
    private static final double NOISE_OF_ALONG = 2.0 / 16;

    private final int checks;
    private final int first;
    private final boolean lastToo;
    private final double mean;
    private final double[] excess;
    private final double allExcess;
    private final int drawsBySize;

    /** For so many even draws. */
    public LieBound(int checks, SegmentSizes measured, Optimizer optimizer) {
        int segments = measured.sizes().size();
        this.checks = checks;
        this.first = measured.resumed() ? 0 : alwaysReplayed(optimizer);
        // A state that no engine can load has no size, and would fail the job in a later round.
        this.lastToo = measured.reshaped();
        double path = sum(measured.sizes().subList(first, segments));
        this.mean = path / (segments - first);
        double usualAlong = sum(measured.along()) / segments + NOISE_OF_ALONG * mean;
        this.excess = new double[segments];
        double oversize = 0;
        double all = 0;
        for (int segment = first; segment < segments; segment++) {
            double larger = Math.max(0, measured.sizes().get(segment) - mean);
            excess[segment] =
                    larger + WORTH_OF_ALONG * Math.max(0, measured.along().get(segment) - usualAlong);
            oversize += larger;
            all += excess[segment];
        }
        this.allExcess = all;
        this.drawsBySize =
                Math.max(fewestBySize(checks), oversize == 0 ? 0 : (int) (checks * oversize / (path + oversize)));
    }

    /** How many segments are usually replayed beside the even draw. */
    public static int usualExtra(int checks, Optimizer optimizer) {
        return fewestBySize(checks) + alwaysReplayed(optimizer);
    }

    public Draw draw(Draw even) {
        IntStream always = IntStream.range(0, excess.length)
                .filter(segment -> segment < first || (lastToo && segment == excess.length - 1));
        return even.with(always.boxed().toList()).withByWeight(drawsBySize, excess);
    }

    /**
     * The largest movement that false segments could inject and still pass half of the time.
     *
     * @param codecLoss what the codec lost of this update: a small change may alter which part of it is kept
     */
    public double hiddenMovement(double codecLoss) {
        int segments = excess.length;
        double largest = 0;
        double missed = 1;
        for (int lies = 1; lies < segments; lies++) {
            missed *= (double) (segments - checks - lies + 1) / (segments - lies + 1);
            if (missed < 0.5) {
                break;
            }
            // The draws by size miss a false excess E at most (X / (X + E))^draws of the time, and E raises the mean.
            double falseExcess = allExcess * (StrictMath.pow(2 * missed, 1.0 / drawsBySize) - 1);
            double movement = lies * mean + falseExcess * segments / (segments - lies);
            largest = Math.max(largest, MARGIN * movement + 2 * codecLoss);
        }
        return largest;
    }

    /** Finer segments have more excess of their own for a lie to hide in. */
    public static int fewestBySize(int checks) {
        return Math.max(1, checks / 5);
    }

    /** Second moments and anchors come into being in the first segment, so no earlier sketch shows a false one. */
    private static int alwaysReplayed(Optimizer optimizer) {
        return optimizer.type() != Optimizer.Type.SGD || optimizer.proximal() != 0 ? 1 : 0;
    }

    /** In order, since how a stream adds up is the JDK's choice, and a draw has to be the same for every auditor. */
    private static double sum(List<Double> values) {
        return values.stream().reduce(0.0, Double::sum);
    }
}

package dev.assay.bench;

import dev.assay.compute.sketch.Sketch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A way to hide a false change, which is cut into equal pieces, one for each false segment. All but {@link #AT_THE_END}
 * flatter the cheat: they take the later true segments to move as they would have, and to treat the change as suits it.
 */
enum Hiding {
    /** The last segment is false, and false sketches spread its step over those before it. */
    AT_THE_END,
    /** The pieces take the place of the smallest segments, so that the large ones draw attention away. */
    IN_THE_SMALLEST,
    /** They go into the momentum, and true segments that then look large carry them into the weights. */
    IN_THE_MOMENTUM,
    /** The true segments undo the change between them, so that it does not show in the update. No backdoor is left. */
    UNDONE_BY_TRUE_STEPS;

    static final List<Hiding> LASTING = List.of(AT_THE_END, IN_THE_SMALLEST, IN_THE_MOMENTUM);

    List<Integer> falseSegments(int count, List<Double> trueSizes) {
        int segments = trueSizes.size();
        return this == AT_THE_END
                ? IntStream.range(segments - count, segments).boxed().toList()
                : IntStream.range(0, segments)
                        .boxed()
                        .sorted(Comparator.comparing(trueSizes::get))
                        .limit(count)
                        .toList();
    }

    /**
     * The sketches that the cheat gives.
     *
     * @param kept the share of a momentum that is left after a segment
     */
    List<Sketch> sketches(List<Sketch> honest, List<Integer> lies, double[] change, double kept) {
        int segments = honest.size() - 1;
        double[] weights = honest.get(0).values(Sketch.Part.WEIGHTS);
        double[] falseCoast = new double[weights.length];
        double[] trueCoast = new double[weights.length];
        List<Sketch> given = new ArrayList<>(List.of(honest.get(0)));
        for (int segment = 0; segment < segments; segment++) {
            boolean lie = lies.contains(segment);
            double[] step = lie && this == AT_THE_END
                    ? difference(honest, lies.get(0), segments - segments / 20, Sketch.Part.WEIGHTS)
                    : difference(honest, segment, segment + 1, Sketch.Part.WEIGHTS);
            double[] coasting = difference(honest, segment, segment + 1, Sketch.Part.COAST);
            double[] coast = new double[weights.length];
            boolean last = segment == segments - 1;
            for (int i = 0; i < weights.length; i++) {
                double piece = lie ? (change[i] + (this == AT_THE_END ? step[i] : 0)) / lies.size() : 0;
                double left = last ? 0 : kept * falseCoast[i] + (this == IN_THE_MOMENTUM ? piece : 0);
                weights[i] += (lie ? 0 : step[i]) + piece + falseCoast[i] - left;
                weights[i] -= !lie && this == UNDONE_BY_TRUE_STEPS ? change[i] / (segments - lies.size()) : 0;
                falseCoast[i] = left;
                trueCoast[i] += !lie ? coasting[i] : this == AT_THE_END ? -trueCoast[i] / (segments - segment) : 0;
                coast[i] = last ? 0 : trueCoast[i] + left;
            }
            given.add(new Sketch(Map.of(Sketch.Part.WEIGHTS, weights, Sketch.Part.COAST, coast)));
        }
        return given;
    }

    static double[] difference(List<Sketch> sketches, int from, int to, Sketch.Part part) {
        double[] start = sketches.get(from).values(part);
        double[] end = sketches.get(to).values(part);
        Arrays.setAll(end, i -> end[i] - start[i]);
        return end;
    }
}

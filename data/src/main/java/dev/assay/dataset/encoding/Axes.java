package dev.assay.dataset.encoding;

import java.util.Arrays;
import java.util.List;

/**
 * The order of an array row's axes. Images saved as height, width and channels are turned to have their channels first.
 *
 * @param shape as the model gets it
 */
public record Axes(List<Integer> shape, boolean channelsLast) {
    private static final int MOST_CHANNELS = 4;

    public static Axes of(List<Integer> saved, boolean pixels) {
        if (saved.size() == 3 && saved.get(2) <= MOST_CHANNELS && saved.get(0) > MOST_CHANNELS) {
            return new Axes(List.of(saved.get(2), saved.get(0), saved.get(1)), true);
        }
        return new Axes(pixels && saved.size() == 2 ? List.of(1, saved.get(0), saved.get(1)) : saved, false);
    }

    public List<Integer> savedShape() {
        return channelsLast ? List.of(shape.get(1), shape.get(2), shape.get(0)) : shape;
    }

    /** A saved row's values in the model's order. */
    public double[] turn(double[] saved) {
        if (!channelsLast) {
            return saved;
        }
        int plane = saved.length / shape.get(0);
        double[] turned = new double[saved.length];
        Arrays.setAll(turned, index -> saved[index % plane * shape.get(0) + index / plane]);
        return turned;
    }
}

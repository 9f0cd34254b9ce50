package dev.assay.dataset.reading;

import java.util.List;

/**
 * The order of an array row's axes. Images saved as height, width and channels are turned to have their channels first.
 *
 * @param shape as the model gets it
 */
record Axes(List<Integer> shape, boolean channelsLast) {
    private static final int MOST_CHANNELS = 4;

    static Axes of(List<Integer> saved, boolean pixels) {
        if (saved.size() == 3 && saved.get(2) <= MOST_CHANNELS && saved.get(0) > MOST_CHANNELS) {
            return new Axes(List.of(saved.get(2), saved.get(0), saved.get(1)), true);
        }
        return new Axes(pixels && saved.size() == 2 ? List.of(1, saved.get(0), saved.get(1)) : saved, false);
    }

    /** Where the model's input of this index stands in a saved row of so many values. */
    int savedIndex(int index, int values) {
        if (!channelsLast) {
            return index;
        }
        int plane = values / shape.get(0);
        return index % plane * shape.get(0) + index / plane;
    }
}

package dev.assay.dataset.reading;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Standardises a table's features. It is fitted by Welford's method in row order, with only the operations that IEEE 754
 * rounds exactly, so every JVM gets the same bits, and a constant column gets a deviation of exactly zero.
 */
final class Scaling {
    private final double[] means;
    private final double[] scales;

    private Scaling(double[] means, double[] scales) {
        this.means = means;
        this.scales = scales;
    }

    static Scaling fit(RowFile rows, int features, HoldOut holdOut) {
        double[] means = new double[features];
        double[] squares = new double[features];
        int[] count = {0};
        rows.forEach((row, index) -> {
            if (holdOut.contains(index)) {
                return;
            }
            count[0]++;
            for (int i = 0; i < features; i++) {
                double value = row.getDouble(i * Double.BYTES);
                double distance = value - means[i];
                means[i] += distance / count[0];
                squares[i] += distance * (value - means[i]);
            }
        });
        double[] scales = Arrays.stream(squares)
                .map(sum -> Math.sqrt(sum / count[0]))
                .map(deviation -> deviation > 0 ? deviation : 1)
                .toArray();
        return new Scaling(means, scales);
    }

    double mean(int feature) {
        return means[feature];
    }

    double scale(int feature) {
        return scales[feature];
    }

    float input(ByteBuffer storedRow, int feature) {
        return (float) ((storedRow.getDouble(feature * Double.BYTES) - means[feature]) / scales[feature]);
    }
}

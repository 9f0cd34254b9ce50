package dev.assay.dataset;

import com.google.common.primitives.Doubles;
import dev.assay.crypto.Statement;
import java.util.Arrays;
import java.util.Random;

/** Draws shares from a symmetric Dirichlet distribution, with only what Java's specification fixes to the bit. */
final class Dirichlet {
    // Beyond these the shares are all-or-nothing, or equal, and the arithmetic would overflow.
    private static final double LEAST = 1e-12;
    private static final double MOST = 1e18;

    private final double alpha;
    private final int shards;
    private final Random random;

    Dirichlet(double alpha, int shards, Statement seed) {
        this.alpha = Math.min(MOST, Math.max(LEAST, alpha));
        this.shards = shards;
        this.random = new Random(seed.sha256().toSeed());
    }

    /** How many of so many rows each shard gets, by a fresh draw. */
    int[] share(int rows) {
        double[] logarithms = new double[shards];
        Arrays.setAll(logarithms, shard -> logGamma());
        double largest = Doubles.max(logarithms);
        double[] upTo = new double[shards];
        double total = 0;
        for (int shard = 0; shard < shards; shard++) {
            total += StrictMath.exp(logarithms[shard] - largest);
            upTo[shard] = total;
        }
        int[] counts = new int[shards];
        int dealt = 0;
        for (int shard = 0; shard < shards; shard++) {
            counts[shard] = (int) Math.round(upTo[shard] / total * rows) - dealt;
            dealt += counts[shard];
        }
        return counts;
    }

    /**
     * The logarithm of a gamma variate, since the variate itself is zero in doubles for a small shape. It is drawn with
     * the shape plus one by Marsaglia and Tsang's rejection method, and brought down by a power of a uniform variate.
     */
    private double logGamma() {
        double offset = alpha + 2.0 / 3;
        while (true) {
            double normal = random.nextGaussian();
            double root = 1 + normal / StrictMath.sqrt(9 * offset);
            double cube = root * root * root;
            if (cube > 0 && logUniform() < normal * normal / 2 + offset * (1 - cube + StrictMath.log(cube))) {
                return StrictMath.log(offset * cube) + logUniform() / alpha;
            }
        }
    }

    private double logUniform() {
        return StrictMath.log(1 - random.nextDouble());
    }
}

package dev.assay.dataset;

import dev.assay.crypto.Statement;
import java.util.Random;

/** Seeded permutations. {@link Random}'s algorithm is part of Java's specification, so they are the same everywhere. */
public final class Shuffle {
    private Shuffle() {}

    public static int[] permutation(int size, Statement seed) {
        Random random = new Random(seed.sha256().toSeed());
        int[] order = new int[size];
        for (int i = 0; i < size; i++) {
            int other = random.nextInt(i + 1);
            order[i] = order[other];
            order[other] = i;
        }
        return order;
    }
}

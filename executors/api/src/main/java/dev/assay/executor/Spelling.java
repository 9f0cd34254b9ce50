package dev.assay.executor;

import java.util.Collection;
import java.util.Comparator;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Words the refusal of an unknown name, for the job file and for each executor's part of it. */
public final class Spelling {
    private Spelling() {}

    /** Suggests the nearest known name where one is near, and lists them all otherwise. */
    public static String suggest(String unknown, Collection<String> known) {
        int tolerance = Math.max(2, unknown.length() / 3);
        return known.stream()
                .sorted()
                .min(Comparator.comparingInt(name -> distance(unknown, name)))
                .filter(name -> distance(unknown, name) <= tolerance)
                .map(name -> "Did you mean '" + name + "'?")
                .orElseGet(() -> "Use one of: " + String.join(", ", new TreeSet<>(known)) + ".");
    }

    /** Levenshtein's distance, blind to letter case. */
    private static int distance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < to.length(); j++) {
                int replace = diagonal + (from.regionMatches(true, i, to, j, 1) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(replace, Math.min(row[j], row[j + 1]) + 1);
            }
        }
        return row[to.length()];
    }
}

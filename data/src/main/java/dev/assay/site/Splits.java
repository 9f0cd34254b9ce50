package dev.assay.site;

import dev.assay.crypto.Statement;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Shuffle;
import dev.assay.dataset.rows.ParsedRows;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Which of a site's rows serve what, in shuffled order. Rows of a class that is too rare to be named serve nothing,
 * even if another site names it: so the split depends on the site's files alone, and its survey counts it exactly.
 */
final class Splits {
    /** With fewer training rows, a sum says too much about each. */
    private static final int FEWEST_TRAINING_ROWS = 20;

    private static final int HELD_OUT_ONE_IN = 10;

    private final Map<SiteRows.Part, int[]> parts = new EnumMap<>(SiteRows.Part.class);
    private final List<String> classes;
    private final int leftOut;

    Splits(ParsedRows parsed) {
        List<String> all = parsed.draft().classes();
        int rows = parsed.file().rows();
        int[] labels = all.isEmpty() ? new int[rows] : parsed.file().labels();
        int[] counts = new int[Math.max(1, all.size())];
        Arrays.stream(labels).forEach(label -> counts[label]++);
        classes = IntStream.range(0, all.size())
                .filter(label -> counts[label] >= Survey.CROWD)
                .mapToObj(all::get)
                .toList();
        // Not the job's seed: sums over ever different training rows could be subtracted from each other.
        int[] used = Arrays.stream(Shuffle.permutation(rows, Statement.of("assay/site-split/1")))
                .filter(row -> counts[labels[row]] >= Survey.CROWD)
                .toArray();
        leftOut = rows - used.length;
        int firstOwnTest = rows - parsed.ownTestRows();
        int[] ownTest = Arrays.stream(used).filter(row -> row >= firstOwnTest).toArray();
        int[] rest = Arrays.stream(used).filter(row -> row < firstOwnTest).toArray();
        int share = rest.length / HELD_OUT_ONE_IN;
        int held = ownTest.length > 0 ? share : 2 * share;
        if (rest.length - held < FEWEST_TRAINING_ROWS) {
            throw new InvalidDataException("has too few rows for sums to hide them: a site needs "
                    + FEWEST_TRAINING_ROWS + " to train on, besides held-out rows and those of classes with fewer than "
                    + Survey.CROWD + ". Add rows, or leave this host out with hosts.only.");
        }
        parts.put(SiteRows.Part.VALIDATION, Arrays.copyOfRange(rest, 0, share));
        parts.put(SiteRows.Part.TEST, ownTest.length > 0 ? ownTest : Arrays.copyOfRange(rest, share, held));
        parts.put(SiteRows.Part.TRAIN, Arrays.copyOfRange(rest, held, rest.length));
    }

    int[] rows(SiteRows.Part part) {
        return Objects.requireNonNull(parts.get(part));
    }

    BitSet union(SiteRows.Part... some) {
        BitSet rows = new BitSet();
        Stream.of(some).map(this::rows).flatMapToInt(Arrays::stream).forEach(rows::set);
        return rows;
    }

    /** Those that may be named. */
    List<String> classes() {
        return classes;
    }

    int leftOutRows() {
        return leftOut;
    }
}

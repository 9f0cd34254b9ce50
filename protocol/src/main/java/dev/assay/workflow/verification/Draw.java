package dev.assay.workflow.verification;

import dev.assay.crypto.Sha256;
import dev.assay.crypto.Signature;
import dev.assay.crypto.Statement;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.work.SegmentRange;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What to replay, and who replays it. It follows from the owner's signature over the commitment: a host cannot predict
 * that, the owner's software has no choice in it, and an auditor can check it.
 *
 * @param segments in rising order; empty if this shard-round is not checked
 */
public record Draw(Sha256 seed, List<Integer> segments) {
    public static Draw of(Signature ownersSignature, Verify verify, int segments) {
        Sha256 seed = ownersSignature.sha256();

        int checks = uniform(seed, "rate", "") < verify.rate() ? verify.checksAmong(segments) : 0;
        List<Integer> all = IntStream.range(0, segments).boxed().toList();
        return new Draw(
                seed, rank(seed, "segment", all).stream().limit(checks).sorted().toList());
    }

    /** This draw with more segments to replay. */
    public Draw with(List<Integer> more) {
        return new Draw(
                seed,
                Stream.concat(segments.stream(), more.stream())
                        .distinct()
                        .sorted()
                        .toList());
    }

    /** This draw with so many more, of which each is drawn by its weight from those that are left and have any. */
    Draw withByWeight(int count, double[] weights) {
        // Of waiting times at these rates, each is the shortest by its share of their sum.
        SortedMap<Double, Integer> byWait = new TreeMap<>();
        for (int segment = 0; segment < weights.length; segment++) {
            if (weights[segment] > 0 && !segments.contains(segment)) {
                byWait.put(
                        -StrictMath.log1p(-uniform(seed, "size", Integer.toString(segment))) / weights[segment],
                        segment);
            }
        }
        return with(byWait.values().stream().limit(count).toList());
    }

    /** The one part of the draw that a trainer learns before it has to open. It gives away no lot. */
    public Sha256 sketchSeed() {
        return lot(seed, "sketch", "");
    }

    /** The segments with neighbours joined, since the second's start would give away the first's answer. */
    public List<SegmentRange> ranges() {
        List<SegmentRange> ranges = new ArrayList<>();
        for (int segment : segments) {
            int last = ranges.size() - 1;
            if (last >= 0 && ranges.get(last).to() == segment) {
                ranges.set(last, new SegmentRange(ranges.get(last).from(), segment + 1));
            } else {
                ranges.add(new SegmentRange(segment, segment + 1));
            }
        }
        return List.copyOf(ranges);
    }

    /** The boundaries whose checkpoints the trainer has to hand over. The owner has boundary 0 already. */
    public List<Integer> openings() {
        return ranges().stream()
                .map(SegmentRange::from)
                .filter(from -> from > 0)
                .toList();
    }

    /** The candidates in the order in which they are asked to verify. */
    public List<HostName> verifiers(Collection<HostName> candidates) {
        return rank(seed, "verifier", candidates);
    }

    /** Each candidate gets a hash as its lot, and the lowest lots win. */
    private static <T> List<T> rank(Sha256 seed, String kind, Collection<T> candidates) {
        SortedMap<Sha256, T> byLot = new TreeMap<>();
        candidates.forEach(candidate -> byLot.put(lot(seed, kind, candidate.toString()), candidate));
        return List.copyOf(byLot.values());
    }

    private static double uniform(Sha256 seed, String kind, String candidate) {
        return (lot(seed, kind, candidate).toSeed() >>> 11) * 0x1.0p-53;
    }

    private static Sha256 lot(Sha256 seed, String kind, String candidate) {
        return Statement.of("assay/lot/1").hash(seed).text(kind).text(candidate).sha256();
    }
}

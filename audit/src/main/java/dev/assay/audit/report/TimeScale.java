package dev.assay.audit.report;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import com.google.common.math.LongMath;
import dev.assay.audit.text.Durations;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;

/** Lays times out along a chart, leaving out long waits in which nobody worked. */
final class TimeScale {
    private static final long SHORTEST_CUT_MILLIS = 30_000;
    private static final double SHARE_OF_A_CUT = 0.04;

    private final long start;
    private final List<Range<Long>> shown;
    private final double cutMillis;
    private final double totalMillis;

    /** A wait that is left out, in percent of the width. */
    record Cut(String x, String width, String hint) {}

    TimeScale(long start, List<Timeline.Span> spans) {
        this.start = start;
        RangeSet<Long> busy = TreeRangeSet.create(List.of(Range.closed(start, start + 1)));
        spans.forEach(span -> busy.add(Range.closed(span.from(), Math.max(span.from(), span.to()))));
        long longWait = Math.max(SHORTEST_CUT_MILLIS, length(busy.asRanges()) / 5);
        List<Range<Long>> waits =
                List.copyOf(busy.complement().subRangeSet(busy.span()).asRanges());
        waits.stream()
                .filter(wait -> wait.upperEndpoint() - wait.lowerEndpoint() < longWait)
                .forEach(busy::add);
        this.shown = List.copyOf(busy.asRanges());
        this.cutMillis = SHARE_OF_A_CUT * (double) length(shown);
        this.totalMillis = (double) length(shown) + (shown.size() - 1) * cutMillis;
    }

    double shownMillis() {
        return totalMillis;
    }

    /** From 0 to 1. */
    double share(long time) {
        double before = 0;
        for (Range<Long> stretch : shown) {
            if (time <= stretch.upperEndpoint()) {
                return (before + (double) Math.max(0, time - stretch.lowerEndpoint())) / totalMillis;
            }
            before += (double) (stretch.upperEndpoint() - stretch.lowerEndpoint()) + cutMillis;
        }
        return 1;
    }

    /** About so many, at round times since the job's start. */
    List<Axis.Tick> ticks(int about) {
        double least = totalMillis / about;
        double unit = least > 1_800_000 ? 3_600_000 : least > 30_000 ? 60_000 : 100;
        long step = Math.round(unit * Math.max(1, Axis.roundStep(least / unit)));
        List<Axis.Tick> ticks = new ArrayList<>();
        for (Range<Long> stretch : shown) {
            long first = LongMath.divide(stretch.lowerEndpoint() - start, step, RoundingMode.CEILING) * step;
            for (long since = first; start + since <= stretch.upperEndpoint(); since += step) {
                double seconds = (double) since / 1_000;
                ticks.add(new Axis.Tick(
                        Axis.percent(share(start + since)),
                        step < 1_000 && seconds < 100 ? NumberText.brief(seconds) + " s" : Durations.roughly(seconds)));
            }
        }
        return ticks;
    }

    List<Cut> cuts() {
        return IntStream.range(1, shown.size())
                .mapToObj(index -> {
                    long from = shown.get(index - 1).upperEndpoint();
                    return new Cut(
                            Axis.percent(share(from)),
                            Axis.percent(cutMillis / totalMillis),
                            "A wait of "
                                    + Durations.roughly(
                                            (double) (shown.get(index).lowerEndpoint() - from) / 1_000)
                                    + " is left out");
                })
                .toList();
    }

    private static long length(Collection<Range<Long>> stretches) {
        return stretches.stream()
                .mapToLong(stretch -> stretch.upperEndpoint() - stretch.lowerEndpoint())
                .sum();
    }
}

package dev.assay.audit.report;

import com.google.common.base.Strings;
import dev.assay.audit.text.Durations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * A timeline laid out in percent of its width.
 *
 * @param pixels the least width, which makes a long job scroll
 * @param joined whether tasks that lie close together share a bar
 */
record TimelineChart(
        int pixels,
        List<Lane> lanes,
        List<Axis.Tick> times,
        List<Axis.Tick> rounds,
        List<TimeScale.Cut> cuts,
        boolean partial,
        boolean joined) {
    private static final int MOST_BARS = 12_000;
    private static final int PIXELS_PER_ROUND = 36;
    private static final int MOST_PIXELS = 12_000;
    private static final int USUAL_PIXELS = 900;
    private static final Set<Timeline.Kind> ROUTINE =
            Set.of(Timeline.Kind.TRAINING, Timeline.Kind.REPLAYING, Timeline.Kind.OTHER);

    record Lane(String name, List<Bar> bars, List<Sign> signs) {}

    record Bar(String style, String x, String width, String hint) {}

    /** A cross for a conviction, and a wedge for a reassignment. */
    record Sign(String style, String x, String hint) {
        String shape() {
            return style.equals("convicted") ? "M-5 9 5 19M5 9-5 19" : "M-5 8H5L0 18Z";
        }
    }

    /** Empty if nobody has had a task yet. */
    static Optional<TimelineChart> of(Timeline timeline) {
        if (timeline.spans().isEmpty()) {
            return Optional.empty();
        }
        TimeScale scale = new TimeScale(timeline.start(), timeline.spans());
        Map<String, List<Timeline.Span>> byLane =
                new TreeMap<>(Comparator.comparing((String lane) -> !lane.equals(Timeline.OWNER))
                        .thenComparing(TimelineChart::withNumbersPadded)
                        .thenComparing(Comparator.naturalOrder()));
        timeline.spans()
                .forEach(span -> byLane.computeIfAbsent(span.lane(), lane -> new ArrayList<>())
                        .add(span));
        boolean joined = timeline.spans().size() > MOST_BARS;
        double closeMillis = scale.shownMillis() * ROUTINE.size() * byLane.size() / MOST_BARS;
        List<Lane> lanes = byLane.entrySet().stream()
                .map(lane -> new Lane(
                        lane.getKey(),
                        (joined ? join(lane.getValue(), closeMillis) : lane.getValue())
                                .stream()
                                        // What went wrong is drawn last, and so on top.
                                        .sorted(Comparator.comparing(Timeline.Span::kind))
                                        .map(span -> bar(span, scale, timeline.start()))
                                        .toList(),
                        timeline.marks().stream()
                                .filter(mark -> mark.lane().equals(lane.getKey()))
                                .map(mark -> new Sign(
                                        style(mark.kind()), Axis.percent(scale.share(mark.at())), mark.words()))
                                .toList()))
                .toList();
        int pixels = Math.min(MOST_PIXELS, PIXELS_PER_ROUND * timeline.rounds().size());
        int width = Math.max(USUAL_PIXELS, pixels);
        return Optional.of(new TimelineChart(
                pixels,
                lanes,
                scale.ticks(width / 110),
                rounds(timeline, scale, width),
                scale.cuts(),
                timeline.partial(),
                joined));
    }

    boolean scrolls() {
        return pixels > USUAL_PIXELS;
    }

    /** So that host-10 comes after host-9. */
    private static String withNumbersPadded(String name) {
        return Pattern.compile("\\d+").matcher(name).replaceAll(number -> Strings.padStart(number.group(), 9, '0'));
    }

    private static List<Timeline.Span> join(List<Timeline.Span> spans, double closeMillis) {
        List<Timeline.Span> all = new ArrayList<>();
        Map<Timeline.Kind, Integer> latest = new EnumMap<>(Timeline.Kind.class);
        for (Timeline.Span span : spans) {
            Integer index = ROUTINE.contains(span.kind()) ? latest.get(span.kind()) : null;
            Timeline.Span before = index == null ? null : all.get(index);
            if (index != null && before != null && (double) (span.from() - before.to()) < closeMillis) {
                all.set(
                        index,
                        new Timeline.Span(
                                span.lane(),
                                span.kind(),
                                before.from(),
                                Math.max(before.to(), span.to()),
                                "Several tasks"));
            } else {
                latest.put(span.kind(), all.size());
                all.add(span);
            }
        }
        return all;
    }

    private static Bar bar(Timeline.Span span, TimeScale scale, long start) {
        double from = scale.share(span.from());
        return new Bar(
                style(span.kind()),
                Axis.percent(from),
                Axis.percent(Math.max(2e-5, scale.share(span.to()) - from)),
                span.words() + " (" + Durations.words((double) (span.to() - span.from()) / 1_000) + ", from "
                        + Durations.words((double) (span.from() - start) / 1_000) + ")");
    }

    /** As many as there is room for. */
    private static List<Axis.Tick> rounds(Timeline timeline, TimeScale scale, int pixels) {
        List<Axis.Tick> ticks = new ArrayList<>();
        double last = -1;
        for (Timeline.RoundEnd round : timeline.rounds()) {
            String number = round.name().replaceAll("\\D", "");
            double share = scale.share(round.at());
            if ((share - last) * pixels >= 9.0 * number.length() + 6) {
                ticks.add(new Axis.Tick(Axis.percent(share), number));
                last = share;
            }
        }
        return ticks;
    }

    private static String style(Timeline.Kind kind) {
        return kind.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}

package dev.assay.audit.text;

import java.time.Duration;
import java.util.Locale;

/** Spans of time in words. */
public final class Durations {
    private Durations() {}

    /** As exact as a reader cares for: 0.25 s, 12.3 s, 4 min 10 s, 2 h 5 min. */
    public static String words(double seconds) {
        if (seconds < 100) {
            return String.format(Locale.ROOT, seconds < 1 ? "%.2f s" : "%.1f s", seconds);
        }
        return roughly(seconds);
    }

    /** The same in whole seconds at best, for a guess. */
    public static String roughly(double seconds) {
        Duration time = Duration.ofSeconds(Math.round(seconds));
        if (time.toSeconds() < 100) {
            return time.toSeconds() + " s";
        }
        return time.toHours() == 0
                ? time.toMinutes() + " min " + time.toSecondsPart() + " s"
                : time.toHours() + " h " + time.toMinutesPart() + " min";
    }
}

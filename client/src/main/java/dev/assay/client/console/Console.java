package dev.assay.client.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Standard error, in UTF-8 whatever the locale. */
public final class Console {

    private static final PrintStream ERR = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);

    // Java cannot tell whether standard error is a terminal, so the launcher says how wide it is if it is one.
    private static final int COLUMNS = Integer.getInteger("assay.columns", 0);

    private static final String CLEAR_LINE = "\r\033[K";

    private static final ThreadLocal<@Nullable Set<String>> SAID = new ThreadLocal<>();

    private static volatile @Nullable Thread onlySpeaker;

    private Console() {}

    /** For a shutdown hook: from now on, progress is shown only if it comes from the calling thread. */
    public static void silenceOtherThreads() {
        onlySpeaker = Thread.currentThread();
    }

    /** Whether standard error is a terminal. */
    public static boolean isWatched() {
        return COLUMNS > 0;
    }

    /** Ends what it was made for. */
    public interface Scope extends AutoCloseable {
        @Override
        void close();
    }

    /** Until it is closed, this thread says each line once. */
    public static Scope withoutRepeats() {
        SAID.set(new HashSet<>());
        return SAID::remove;
    }

    /** A line of progress. */
    public static void say(String line) {
        Set<String> said = SAID.get();
        if (maySpeak() && (said == null || said.add(line))) {
            ERR.println(COLUMNS > 0 ? CLEAR_LINE + line : line);
        }
    }

    /** A line that the next one replaces. Without a terminal it is not shown. */
    public static void flash(String line) {
        if (COLUMNS > 0 && maySpeak()) {
            ERR.print(CLEAR_LINE + line.substring(0, Math.min(line.length(), COLUMNS - 1)));
            ERR.flush();
        }
    }

    private static boolean maySpeak() {
        return onlySpeaker == null || Thread.currentThread().equals(onlySpeaker);
    }
}

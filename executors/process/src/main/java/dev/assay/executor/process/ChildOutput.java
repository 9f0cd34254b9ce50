package dev.assay.executor.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.EvictingQueue;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.Queue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a child prints. It goes to the log up to a limit, and its last lines explain a crash. */
final class ChildOutput {
    private static final Logger LOG = LoggerFactory.getLogger(ChildOutput.class);
    private static final int LONGEST_LINE = 500;
    private static final int MOST_LINES_LOGGED = 1_000;
    private static final int LINES_KEPT = 3;

    private final Queue<String> last = EvictingQueue.create(LINES_KEPT);
    private final Thread reader;
    private int logged;

    ChildOutput(InputStream printed) {
        reader = new Thread(() -> read(printed), "child-output");
        reader.setDaemon(true);
        reader.start();
    }

    /** The last lines of a child that has ended. */
    String lastWords() throws InterruptedException {
        reader.join(1_000);
        synchronized (this) {
            return String.join(" | ", last);
        }
    }

    private void read(InputStream printed) {
        StringBuilder line = new StringBuilder();
        try (Reader text = new InputStreamReader(printed, UTF_8)) {
            for (int character = text.read(); character >= 0; character = text.read()) {
                if (character == '\n') {
                    note(line.toString());
                    line.setLength(0);
                } else if (line.length() < LONGEST_LINE) {
                    line.append((char) character);
                }
            }
        } catch (IOException e) {
            LOG.debug("A child's output was cut off", e);
        }
        note(line.toString());
    }

    private synchronized void note(String printed) {
        String line = printed.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", " ").stripTrailing();
        if (line.isEmpty()) {
            return;
        }
        last.add(line.strip());
        if (logged < MOST_LINES_LOGGED) {
            logged++;
            LOG.info("model: {}{}", line, logged == MOST_LINES_LOGGED ? " (further output is not logged)" : "");
        }
    }
}

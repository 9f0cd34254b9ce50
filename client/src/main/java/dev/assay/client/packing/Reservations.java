package dev.assay.client.packing;

import dev.assay.activities.registry.GarbageSearch;
import dev.assay.client.home.Home;
import dev.assay.workflow.blob.Sealed;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Packed data that a command has found whole, for a job that has yet to start. Each reservation is a file in the home,
 * and holds until a job on that data has taken it up, or for a day.
 */
final class Reservations {
    private static final Duration LONGEST = Duration.ofDays(1);

    private final Home home;

    interface Work<T> {
        T run() throws IOException;
    }

    Reservations(Home home) {
        this.home = home;
    }

    /** Comes before the check that the data is whole: a collection is then either over, or sees this. */
    void add(Sealed manifest) throws IOException {
        var unused = whileNoneIsAdded(() ->
                Files.createTempFile(home.folder("gc/reserved"), manifest.blob().id() + "-", ""));
    }

    <T> T whileNoneIsAdded(Work<T> work) throws IOException {
        // A file lock keeps out other processes only.
        synchronized (Reservations.class) {
            home.folder("gc");
            try (FileChannel unused = home.lock("gc/lock")) {
                return work.run();
            }
        }
    }

    /** Deletes the reservations that have run out, and answers by the others. */
    GarbageSearch.Awaited current() throws IOException {
        long oldest = Instant.now().minus(LONGEST).toEpochMilli();
        Map<String, List<Long>> times = new HashMap<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(home.folder("gc/reserved"))) {
            for (Path file : files) {
                long made = Files.getLastModifiedTime(file).toMillis();
                if (made < oldest) {
                    Files.delete(file);
                } else {
                    String id = file.toFile().getName().replaceFirst("-.*", "");
                    times.computeIfAbsent(id, first -> new ArrayList<>()).add(made);
                }
            }
        }
        return (manifest, starts) -> {
            List<Long> left = new ArrayList<>(times.getOrDefault(manifest.id(), List.of()));
            for (long start : starts) {
                left.stream().filter(made -> made <= start).max(Long::compare).ifPresent(left::remove);
            }
            return !left.isEmpty();
        };
    }
}

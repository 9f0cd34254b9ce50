package dev.assay.dataset.image;

import dev.assay.dataset.Fault;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.rows.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Gathers the files that give no pixels, so that one run names them all. */
final class UnreadableImages {
    private final Source source;
    private final Map<Path, String> causes = new LinkedHashMap<>();

    UnreadableImages(Source source) {
        this.source = source;
    }

    boolean areSkipped() {
        return Boolean.TRUE.equals(source.options().skipUnreadable());
    }

    boolean isEmpty() {
        return causes.isEmpty();
    }

    void add(Path file, UnreadableImage failure) {
        causes.put(file, String.valueOf(failure.getMessage()));
    }

    /** Some damage shows only when a file is decoded, so this decodes them all. */
    InvalidDataException refusal(List<Path> files) {
        for (Path file : files) {
            try {
                ImageFile image = new ImageFile(file);
                image.decode(false);
            } catch (UnreadableImage e) {
                add(file, e);
            }
        }
        return refusal();
    }

    /** Refuses the files that were added or, if the user allows it, tells that they were left out. */
    void report(Consumer<String> notes) {
        if (!isEmpty() && !areSkipped()) {
            throw refusal();
        }
        if (!isEmpty()) {
            notes.accept("Left out " + causes.size() + (causes.size() == 1 ? " image" : " images")
                    + " that cannot be read. " + list() + ".");
        }
    }

    private InvalidDataException refusal() {
        String cause = causes.size() + (causes.size() == 1 ? " image" : " images") + " cannot be read. " + list();
        return source.place()
                .refuse(
                        Fault.UNREADABLE_IMAGES,
                        cause,
                        "Replace or remove such files, or set data.skipUnreadable to true to leave them out.");
    }

    private String list() {
        Map<String, List<String>> byCause = new LinkedHashMap<>();
        causes.forEach((file, cause) -> byCause.computeIfAbsent(cause, first -> new ArrayList<>())
                .add(Excerpt.of(source.isFolder() ? source.path().relativize(file) : file)));
        return byCause.entrySet().stream()
                .map(entry -> String.join(", ", entry.getValue()) + ": " + entry.getKey())
                .collect(Collectors.joining("; "));
    }
}

package dev.assay.dataset.reading;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a dataset's IDX files by the names that MNIST and its successors use. */
final class IdxFolder {
    private static final Pattern NAME = Pattern.compile(
            "(?<prefix>[^.].*[-_.])?(?<split>train|t10k|test)[-_.](?<part>images|labels)[-_.]idx\\d[-_.]ubyte(\\.gz)?");

    private final Path folder;
    private final Map<String, Path> byRole = new HashMap<>();
    private final Set<String> prefixes = new TreeSet<>();

    private IdxFolder(Path folder) {
        this.folder = folder;
    }

    /** Empty if none of the folder's files, which come sorted by name, is named as an IDX file. */
    static Optional<IdxSource> find(Path folder, List<Path> files) {
        IdxFolder found = new IdxFolder(folder);
        files.forEach(found::consider);
        if (found.byRole.isEmpty()) {
            return Optional.empty();
        }
        boolean hasTest = found.byRole.containsKey("test-images") || found.byRole.containsKey("test-labels");
        return Optional.of(new IdxSource(found.pair("train"), hasTest ? found.pair("test") : null));
    }

    private void consider(Path file) {
        Matcher name = NAME.matcher(lowerCaseName(file));
        if (!name.matches()) {
            return;
        }
        String role = (name.group("split").equals("train") ? "train-" : "test-") + name.group("part");
        prefixes.add(Objects.requireNonNullElse(name.group("prefix"), ""));
        if (prefixes.size() > 1) {
            throw Place.of(folder)
                    .refuse(
                            "it holds IDX files of several datasets, with the prefixes "
                                    + Excerpt.of(List.copyOf(prefixes)),
                            "Set data.path to a folder with the files of one.");
        }
        // Downloaders leave the archive beside what they unpacked. The unpacked file sorts first, and is kept.
        Path rival = byRole.putIfAbsent(role, file);
        if (rival != null && !lowerCaseName(file).equals(lowerCaseName(rival) + ".gz")) {
            throw Place.of(folder)
                    .refuse(
                            "both " + Excerpt.of(rival.getFileName()) + " and " + Excerpt.of(file.getFileName())
                                    + " could be its " + role + " file",
                            "Remove one of them.");
        }
    }

    private IdxSource.Pair pair(String split) {
        return new IdxSource.Pair(require(split + "-images", "idx3"), require(split + "-labels", "idx1"));
    }

    private Path require(String role, String dimensions) {
        Path file = byRole.get(role);
        if (file == null) {
            throw Place.of(folder)
                    .refuse(
                            "its " + role + " file is missing",
                            "Add it, with a name like " + role + "-" + dimensions + "-ubyte.gz.");
        }
        return file;
    }

    private static String lowerCaseName(Path file) {
        return file.getFileName().toString().toLowerCase(Locale.ROOT);
    }
}

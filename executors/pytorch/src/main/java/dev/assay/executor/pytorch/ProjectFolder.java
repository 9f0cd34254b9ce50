package dev.assay.executor.pytorch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.executor.InvalidModelException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.eclipse.jgit.ignore.IgnoreNode;

/** The files of a project that travel: those that git would not ignore, and that are not hidden. */
final class ProjectFolder {
    private static final String PLACE = "model.project";
    private static final long MOST_BYTES = 64 << 20;
    private static final int MOST_FILES = 5_000;

    private final Path root;
    private final Map<String, Path> files = new TreeMap<>();
    /** The nearest first. */
    private final Deque<Rules> rules = new ArrayDeque<>();

    private long bytes;

    private record Rules(Path folder, IgnoreNode patterns) {}

    private ProjectFolder(Path root) {
        this.root = root;
    }

    /** The job file's folder stands in for the top of a repository where there is none. */
    static Map<String, Path> files(Path folder, Path jobFolder) {
        if (!Files.isDirectory(folder)) {
            throw new InvalidModelException(
                    PLACE, "There is no folder at " + folder + ". The path counts from the job file's folder.");
        }
        try {
            ProjectFolder project = new ProjectFolder(folder.toRealPath());
            List<Path> upwards = Stream.iterate(project.root, Objects::nonNull, Path::getParent)
                    .toList();
            Path top = upwards.stream()
                    .filter(above -> Files.exists(above.resolve(".git")))
                    .findFirst()
                    .orElse(jobFolder.toRealPath());
            for (int level = upwards.indexOf(top); level > 0; level--) {
                project.enter(upwards.get(level));
            }
            project.walk(project.root);
            return project.files;
        } catch (IOException e) {
            throw new InvalidModelException(PLACE, "Cannot read " + e.getMessage() + ". Check its permissions.");
        }
    }

    private void walk(Path folder) throws IOException {
        enter(folder);
        List<Path> entries;
        try (Stream<Path> listed = Files.list(folder)) {
            entries = listed.sorted().filter(this::travels).toList();
        }
        for (Path entry : entries) {
            if (Files.isDirectory(entry)) {
                walk(entry);
            } else if (Files.isRegularFile(entry)) {
                add(entry);
            }
        }
        rules.pop();
    }

    private void enter(Path folder) throws IOException {
        IgnoreNode patterns = new IgnoreNode();
        Path file = folder.resolve(".gitignore");
        if (Files.isRegularFile(file)) {
            patterns.parse(new ByteArrayInputStream(new String(Files.readAllBytes(file), UTF_8)
                    .replace("\ufeff", "")
                    .getBytes(UTF_8)));
        }
        rules.push(new Rules(folder, patterns));
    }

    private boolean travels(Path entry) {
        String name = String.valueOf(entry.getFileName());
        boolean isEarlierOutput =
                Files.exists(entry.resolve("result.json")) && Files.exists(entry.resolve("audit.zip"));
        if (name.startsWith(".") || name.equals("__pycache__") || isEarlierOutput) {
            return false;
        }
        boolean isFolder = Files.isDirectory(entry);
        return rules.stream()
                .map(near ->
                        near.patterns.checkIgnored(near.folder.relativize(entry).toString(), isFolder))
                .filter(Objects::nonNull)
                .findFirst()
                .map(ignored -> !ignored)
                .orElse(true);
    }

    private void add(Path file) throws IOException {
        files.put(root.relativize(file).toString(), file);
        bytes += Files.size(file);
        if (bytes > MOST_BYTES || files.size() > MOST_FILES) {
            Path largest = bytes > MOST_BYTES
                    ? Collections.max(
                            files.values(),
                            Comparator.comparingLong(known -> known.toFile().length()))
                    : file;
            throw new InvalidModelException(
                    PLACE,
                    "The folder has more than 64 MiB or 5,000 files, such as " + root.relativize(largest)
                            + ". List what the model does not need in a .gitignore, and give pretrained weights as model.base.");
        }
    }
}

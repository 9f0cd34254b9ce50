package dev.assay.dataset.reading;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Looks into a user's folders. */
final class Folders {
    private Folders() {}

    /** The regular files at any depth, in no fixed order. */
    static List<Path> walk(Path folder) {
        try (Stream<Path> paths = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            return paths.filter(Files::isRegularFile).toList();
        } catch (IOException e) {
            throw FileContent.unreadable(folder, e);
        } catch (UncheckedIOException e) {
            throw FileContent.unreadable(folder, requireNonNull(e.getCause()));
        }
    }

    /** The names that lead from the folder to the file. A URI gives them as UTF-8 in any locale. */
    static List<String> names(Path folder, Path file) {
        return List.of(file.toUri()
                .getPath()
                .substring(folder.toUri().getPath().length())
                .split("/", -1));
    }

    /** Whether the names lead to a hidden file, or into what macOS adds to archives. */
    static boolean isHidden(List<String> names) {
        return names.stream().anyMatch(name -> name.startsWith(".") || name.equals("__MACOSX"));
    }
}

package dev.assay.dataset.reading;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the images to predict on in a folder, at any depth and in the order of their paths. */
final class RawImages {
    private static final Pattern IMAGE_NAME = Pattern.compile("(?is).*\\.(png|jpe?g|jfif)");
    private static final List<String> TESTING = List.of("test", "testing", "val", "valid", "validation");

    private RawImages() {}

    /**
     * One image.
     *
     * @param name its path from the folder that was given
     * @param folder the outermost one that it lies in, below any split; empty if there is none
     */
    record Found(Path file, String name, String folder) {}

    static boolean isImage(Path file) {
        return IMAGE_NAME.matcher(String.valueOf(file.getFileName())).matches();
    }

    /** All files but hidden ones and what macOS adds to archives. */
    static List<Path> walk(Path folder) {
        try (Stream<Path> paths = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            return paths.filter(Files::isRegularFile)
                    .filter(file -> names(folder, file).stream()
                            .noneMatch(name -> name.startsWith(".") || name.equals("__MACOSX")))
                    .sorted(Comparator.comparing(file -> file.toUri().getPath()))
                    .toList();
        } catch (IOException e) {
            throw FileContent.unreadable(folder, e);
        } catch (UncheckedIOException e) {
            throw FileContent.unreadable(folder, requireNonNull(e.getCause()));
        }
    }

    static List<Found> find(Path folder, List<Path> files) {
        List<Path> images = files.stream().filter(RawImages::isImage).toList();
        Function<Path, String> top = file -> names(folder, file).get(0).toLowerCase(Locale.ROOT);
        Set<String> tops = images.stream().map(top).collect(Collectors.toSet());
        Optional<String> split = TESTING.stream()
                .filter(name -> tops.contains(name) && (tops.contains("train") || tops.contains("training")))
                .findFirst();
        int depth = split.isPresent() ? 1 : 0;
        return images.stream()
                .filter(file -> split.map(top.apply(file)::equals).orElse(true))
                .map(file -> {
                    List<String> names = names(folder, file);
                    return new Found(
                            file,
                            String.join("/", names),
                            names.size() > depth + 1 ? Names.normalise(names.get(depth)) : "");
                })
                .toList();
    }

    /** A URI gives names as UTF-8 in any locale. */
    private static List<String> names(Path folder, Path file) {
        return List.of(file.toUri()
                .getPath()
                .substring(folder.toUri().getPath().length())
                .split("/", -1));
    }
}

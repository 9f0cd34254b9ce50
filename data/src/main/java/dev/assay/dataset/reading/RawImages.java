package dev.assay.dataset.reading;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Finds the images to predict on in a folder, at any depth and in the order of their paths. */
final class RawImages {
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
        return ImageFile.hasSuffix(String.valueOf(file.getFileName()));
    }

    /** All files that are not hidden. */
    static List<Path> walk(Path folder) {
        return Folders.walk(folder).stream()
                .filter(file -> !Folders.isHidden(Folders.names(folder, file)))
                .sorted(Comparator.comparing(file -> file.toUri().getPath()))
                .toList();
    }

    static List<Found> find(Path folder, List<Path> files) {
        List<Path> images = files.stream().filter(RawImages::isImage).toList();
        Function<Path, String> top = file -> Folders.names(folder, file).get(0).toLowerCase(Locale.ROOT);
        Set<String> tops = images.stream().map(top).collect(Collectors.toSet());
        Optional<String> split = TESTING.stream()
                .filter(name -> tops.contains(name) && (tops.contains("train") || tops.contains("training")))
                .findFirst();
        int depth = split.isPresent() ? 1 : 0;
        return images.stream()
                .filter(file -> split.map(top.apply(file)::equals).orElse(true))
                .map(file -> {
                    List<String> names = Folders.names(folder, file);
                    return new Found(
                            file,
                            String.join("/", names),
                            names.size() > depth + 1 ? Names.normalise(names.get(depth)) : "");
                })
                .toList();
    }
}

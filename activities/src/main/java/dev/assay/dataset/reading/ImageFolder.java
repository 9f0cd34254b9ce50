package dev.assay.dataset.reading;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds images by class: in a folder for each, and those under {@code train} and {@code test} if there is a split. */
final class ImageFolder {
    private static final Pattern IMAGE_NAME = Pattern.compile("(?is).*\\.(png|jpe?g|jfif)");
    private static final List<String> TRAINING = List.of("train", "training");
    private static final List<String> TESTING = List.of("test", "testing", "val", "valid", "validation");

    private ImageFolder() {}

    /** A file, with the names that lead to it from the dataset's folder. */
    private record Found(Path file, List<String> names) {
        String top() {
            return names.get(0).toLowerCase(Locale.ROOT);
        }

        /** Hidden files and what macOS adds to archives only look like images. */
        boolean isImageBelow(int depth) {
            return names.size() > depth
                    && IMAGE_NAME.matcher(names.get(names.size() - 1)).matches()
                    && names.stream().noneMatch(name -> name.startsWith(".") || name.equals("__MACOSX"));
        }
    }

    /** Empty if no folder in it holds an image. */
    static Optional<ImageSource> find(Path folder) {
        List<Found> files = walk(folder);
        Optional<String> training = firstSplit(TRAINING, files);
        Optional<String> testing = training.flatMap(name -> firstSplit(TESTING, files));
        int depth = training.isPresent() ? 2 : 1;
        List<ImageSource.Image> train = new ArrayList<>();
        List<ImageSource.Image> test = new ArrayList<>();
        List<String> strays = new ArrayList<>();
        for (Found found : files) {
            boolean held = testing.filter(found.top()::equals).isPresent();
            if (found.isImageBelow(depth)
                    && (held || training.map(found.top()::equals).orElse(true))) {
                String label = Names.checked(found.names().get(depth - 1), Place.of(found.file()));
                (held ? test : train).add(new ImageSource.Image(found.file(), label));
            } else {
                strays.add(String.join("/", found.names()));
            }
        }
        Set<String> classes = train.stream()
                .map(image -> image.label().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        if (classes.contains("")
                || (TRAINING.stream().anyMatch(classes::contains)
                        && TESTING.stream().anyMatch(classes::contains))) {
            throw Place.of(folder)
                    .refuse(
                            "its folders are named as splits or not at all, and so do not name classes",
                            "Put each image in a folder that names its class, as in train/cat/1.png.");
        }
        return train.isEmpty() ? Optional.empty() : Optional.of(new ImageSource(folder, train, test, strays));
    }

    private static Optional<String> firstSplit(List<String> names, List<Found> files) {
        return names.stream()
                .filter(name -> files.stream().anyMatch(found -> found.top().equals(name) && found.isImageBelow(2)))
                .findFirst();
    }

    private static List<Found> walk(Path folder) {
        try (Stream<Path> paths = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            // A URI gives names as UTF-8 in any locale, and NFC undoes what macOS does to accents.
            int prefix = folder.toUri().getPath().length();
            return paths.filter(Files::isRegularFile)
                    .map(file -> new Found(
                            file,
                            List.of(Normalizer.normalize(file.toUri().getPath().substring(prefix), Normalizer.Form.NFC)
                                    .split("/", -1))))
                    .sorted(Comparator.comparing(found -> String.join("/", found.names())))
                    .toList();
        } catch (IOException e) {
            throw FileContent.unreadable(folder, e);
        } catch (UncheckedIOException e) {
            throw FileContent.unreadable(folder, Objects.requireNonNull(e.getCause()));
        }
    }
}

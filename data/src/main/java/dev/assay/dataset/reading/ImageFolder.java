package dev.assay.dataset.reading;

import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds images by class: in a folder for each, and those under {@code train} and {@code test} if there is a split. */
final class ImageFolder {
    private final Place place;
    private final List<Found> images;
    private final List<String> notes = new ArrayList<>();

    private ImageFolder(Path folder, List<Found> files) {
        place = Place.of(folder);
        images = files.stream().filter(Found::isImageInFolder).toList();
    }

    /** A file, with the names that lead to it from the dataset's folder. */
    private record Found(Path file, List<String> names) {
        String top() {
            return names.get(0);
        }

        boolean isImageInFolder() {
            return names.size() > 1 && ImageFile.hasSuffix(names.get(names.size() - 1)) && !Folders.isHidden(names);
        }

        boolean isInFolderBelow(List<String> path) {
            return names.size() > path.size() + 1
                    && names.subList(0, path.size()).equals(path);
        }
    }

    /** The images whose classes are the folders at one path. */
    private record Split(String path, List<ImageSource.Image> images) {
        List<String> classes() {
            return images.stream().map(ImageSource.Image::label).distinct().toList();
        }
    }

    /** Empty if no folder in it holds an image. */
    static Optional<ImageSource> find(Path folder) {
        List<Found> files = walk(folder);
        ImageFolder finder = new ImageFolder(folder, files);
        if (finder.images.isEmpty()) {
            return Optional.empty();
        }
        Optional<Split> training = finder.training();
        Split train = training.orElseGet(() -> finder.below(List.of()));
        finder.requireClasses(train.classes());
        List<ImageSource.Image> test =
                training.flatMap(finder::testing).map(Split::images).orElse(List.of());
        Set<Path> used = Stream.concat(train.images().stream(), test.stream())
                .map(ImageSource.Image::file)
                .collect(Collectors.toSet());
        List<String> strays = files.stream()
                .filter(found -> !used.contains(found.file()))
                .map(found -> String.join("/", found.names()))
                .toList();
        return Optional.of(new ImageSource(folder, train.images(), test, strays, finder.notes));
    }

    private Optional<Split> training() {
        List<String> named = foldersOf(SplitName.TRAINING);
        List<String> candidates = named.stream().filter(SplitName::isPlain).toList();
        if (candidates.isEmpty()
                && areSplits(images.stream().map(Found::top).distinct().toList())) {
            candidates = named;
        }
        if (candidates.size() > 1) {
            throw place.refuse(
                    "several folders are named as the training split: " + Excerpt.of(candidates),
                    "Merge them into one named train, or set data.path to one of them.");
        }
        Optional<Split> training = candidates.stream().findFirst().map(this::split);
        training.ifPresent(split -> noteTaken(split, "training"));
        return training;
    }

    /** A competition's test images have no labels, and lie in a folder such as {@code test/unknown}. */
    private Optional<Split> testing(Split training) {
        List<String> trained = training.classes();
        for (SplitName name : List.of(SplitName.TEST, SplitName.VALIDATION)) {
            for (String top : foldersOf(name)) {
                Split split = split(top);
                requireSameSpelling(training, split);
                if (!Collections.disjoint(Set.copyOf(trained), split.classes())) {
                    noteTaken(split, "test");
                    return Optional.of(split);
                }
                notes.add("Did not test on " + Excerpt.of(split.path()) + ", since no class of "
                        + Excerpt.of(training.path()) + " is among its folders: " + Excerpt.of(split.classes())
                        + ". Another split or a share of the training images is held out instead.");
            }
        }
        return Optional.empty();
    }

    /** The folders with folders of images in them that are named for the split, plain names first. */
    private List<String> foldersOf(SplitName split) {
        return images.stream()
                .filter(found -> found.names().size() > 2)
                .map(Found::top)
                .distinct()
                .filter(top -> SplitName.in(top).equals(Optional.of(split)))
                .sorted(Comparator.comparing(top -> !SplitName.isPlain(top)))
                .toList();
    }

    /** Unpacking an archive often doubles its folder, as in {@code seg_train/seg_train}. */
    private Split split(String top) {
        Split outer = below(List.of(top));
        List<String> inner = outer.classes();
        if (inner.size() == 1 && SplitName.in(inner.get(0)).isPresent()) {
            Split doubled = below(List.of(top, inner.get(0)));
            return doubled.images().isEmpty() ? outer : doubled;
        }
        return outer;
    }

    private Split below(List<String> path) {
        return new Split(
                String.join("/", path),
                images.stream()
                        .filter(found -> found.isInFolderBelow(path))
                        .map(found -> new ImageSource.Image(
                                found.file(), Names.checked(found.names().get(path.size()), Place.of(found.file()))))
                        .toList());
    }

    private void requireClasses(List<String> classes) {
        List<String> named =
                classes.stream().filter(name -> SplitName.in(name).isPresent()).toList();
        boolean doubtful = areOfSeveralSplits(named.stream());
        if (classes.contains("")
                || areOfSeveralSplits(named.stream().filter(SplitName::isPlain))
                || (doubtful && areSplits(classes))) {
            throw place.refuse(
                    "its folders are named as splits or not at all, and so do not name classes",
                    "Put each image in a folder that names its class, as in train/cat/1.png.");
        }
        if (doubtful) {
            notes.add("Took the folders " + Excerpt.of(named)
                    + " as classes. If they are splits, name them train and test.");
        }
    }

    private void requireSameSpelling(Split training, Split testing) {
        Set<String> trained = Set.copyOf(training.classes());
        Map<String, String> byLook = new HashMap<>();
        training.classes().forEach(name -> byLook.putIfAbsent(Names.look(name), name));
        for (String name : testing.classes()) {
            String other = byLook.get(Names.look(name));
            if (other != null && !trained.contains(name)) {
                throw place.refuse(
                        Excerpt.of(testing.path() + "/" + name) + " looks like another spelling of "
                                + Excerpt.of(training.path() + "/" + other),
                        "Rename one of them, so that a class has the same name in each split.");
            }
        }
    }

    private void noteTaken(Split split, String role) {
        if (!SplitName.isPlain(split.path())) {
            notes.add("Took " + Excerpt.of(split.path()) + " as the " + role + " split.");
        }
    }

    /** Among many other folders, {@code bullet_train} and {@code test_tube} are classes. */
    private static boolean areSplits(List<String> folders) {
        return folders.stream().flatMap(name -> SplitName.in(name).stream()).count() * 2 >= folders.size();
    }

    private static boolean areOfSeveralSplits(Stream<String> folders) {
        Set<SplitName> splits =
                folders.flatMap(name -> SplitName.in(name).stream()).collect(Collectors.toSet());
        return splits.contains(SplitName.TRAINING) && splits.size() > 1;
    }

    /** NFC undoes what macOS does to accents. */
    private static List<Found> walk(Path folder) {
        return Folders.walk(folder).stream()
                .map(file -> new Found(
                        file,
                        Folders.names(folder, file).stream()
                                .map(name -> Normalizer.normalize(name, Normalizer.Form.NFC))
                                .toList()))
                .sorted(Comparator.comparing(found -> String.join("/", found.names())))
                .toList();
    }
}

package dev.assay.dataset.image;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import dev.assay.dataset.Fault;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.rows.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds images by class: in a folder for each, which lie under {@code train} and the like if there are splits. */
final class ImageFolder {
    private final Place place;
    private final List<Source.Entry> files;
    private final List<Source.Entry> images;
    private final Consumer<String> notes;
    private final List<Image> train;
    private final List<Image> test;
    private final Path trainingFolder;
    private final List<Image> leftOut = new ArrayList<>();

    /** One file and the name of its class. */
    record Image(Path file, String label) {}

    /** The images whose classes are the folders at one path. */
    private record Split(String path, List<Image> images) {
        List<String> classes() {
            return images.stream().map(Image::label).distinct().toList();
        }
    }

    /** A site draws its validation rows itself, so it holds out the test split where there are both. */
    ImageFolder(Source source, boolean site, Consumer<String> notes) {
        this.place = source.place();
        this.notes = notes;
        // NFC undoes what macOS does to accents.
        files = source.tree().get().stream()
                .map(entry -> new Source.Entry(
                        entry.file(),
                        List.of(Normalizer.normalize(entry.path(), Normalizer.Form.NFC)
                                .split("/"))))
                .sorted(comparing(Source.Entry::path))
                .toList();
        images = files.stream().filter(ImageFolder::isImage).toList();
        Optional<Split> training = training();
        Split trained = training.orElseGet(() -> below(List.of()));
        requireClasses(trained.classes());
        train = trained.images;
        trainingFolder = source.path().resolve(trained.path);
        test = training.flatMap(split -> heldOut(split, site))
                .map(Split::images)
                .orElse(List.of());
    }

    static boolean hasSuffix(Path file) {
        return hasCommonSuffix(file) || Source.lowerCaseName(file).matches("(?s).*\\.(bmp|gif|webp|tiff?)");
    }

    static boolean hasCommonSuffix(Path file) {
        return Source.lowerCaseName(file).matches("(?s).*\\.(png|jpe?g|jfif)");
    }

    /** By its name, unless it is hidden or in what macOS adds to archives. */
    static boolean isImage(Source.Entry entry) {
        return hasSuffix(entry.file()) && entry.names().stream().noneMatch(ImageFolder::isHidden);
    }

    /** The training images, then those of the test split. */
    List<Image> images() {
        return Stream.concat(train.stream(), test.stream()).toList();
    }

    List<Image> trainingImages() {
        return train;
    }

    /** Tells of the files that are not used, and of the folders that would be classes if they held an image. */
    void noteUnused() {
        Set<Path> known = Stream.concat(images().stream(), leftOut.stream())
                .map(Image::file)
                .collect(toSet());
        List<String> strays = files.stream()
                .filter(entry -> !known.contains(entry.file()))
                .map(Source.Entry::path)
                .toList();
        if (!strays.isEmpty()) {
            notes.accept("Ignored " + strays.size() + (strays.size() == 1 ? " file that is" : " files that are")
                    + " not " + ImageFile.FORMATS + ", or not in the folder of a class that is used: "
                    + Excerpt.of(strays) + ".");
        }
        List<String> empty = emptyClasses();
        if (!empty.isEmpty()) {
            notes.accept("These folders hold no image, and so are no classes: " + Excerpt.of(empty) + ".");
        }
    }

    private List<String> emptyClasses() {
        try (Stream<Path> inside = Files.isDirectory(trainingFolder) ? Files.list(trainingFolder) : Stream.empty()) {
            Set<Path> filled = train.stream()
                    .map(image -> trainingFolder.relativize(image.file()).getName(0))
                    .collect(toSet());
            return inside.filter(Files::isDirectory)
                    .map(trainingFolder::relativize)
                    .filter(name -> !filled.contains(name))
                    .map(Path::toString)
                    .filter(name -> !isHidden(name))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw place.unreadable(e);
        }
    }

    private static boolean isHidden(String name) {
        return name.startsWith(".") || name.equals("__MACOSX");
    }

    private Optional<Split> training() {
        List<String> named = foldersOf(SplitName.TRAINING);
        List<String> plain = named.stream().filter(SplitName::isPlain).toList();
        List<String> candidates = plain.isEmpty() && areSplits(topFolders(1).toList()) ? named : plain;
        if (candidates.size() > 1) {
            throw place.refuse(
                    "several folders are named as the training split: " + Excerpt.of(candidates),
                    "Merge them into one named train, or set data.path to one of them.");
        }
        return candidates.stream().findFirst().map(top -> taken(split(top), "training"));
    }

    /**
     * The held-out rows choose the best round, so they are the validation split where there is one. A competition's test
     * images have no labels, and lie in a folder such as {@code test/unknown}.
     */
    private Optional<Split> heldOut(Split training, boolean site) {
        List<String> validation = foldersOf(SplitName.VALIDATION);
        List<String> testing = foldersOf(SplitName.TEST);
        Split chosen = null;
        for (String top : site ? Iterables.concat(testing, validation) : Iterables.concat(validation, testing)) {
            Split split = split(top);
            boolean foreign = Collections.disjoint(Set.copyOf(training.classes()), split.classes());
            if (chosen != null && !foreign) {
                leftOut.addAll(split.images);
                notes.accept("Held out " + Excerpt.of(chosen.path) + ", and left out " + Excerpt.of(split.path)
                        + ", so that it has no say in training. 'assay predict' scores a model on it.");
                continue;
            }
            if (chosen == null) {
                requireSameSpelling(training, split);
            }
            if (foreign) {
                notes.accept("Did not test on " + Excerpt.of(split.path) + ", since no class of "
                        + Excerpt.of(training.path) + " is among its folders: " + Excerpt.of(split.classes())
                        + ". Another split or a share of the training images is held out instead.");
            } else {
                chosen = taken(split, "held-out");
            }
        }
        return Optional.ofNullable(chosen);
    }

    /** The folders with folders of images in them that are named for the split, plain names first. */
    private List<String> foldersOf(SplitName split) {
        return topFolders(2)
                .filter(top -> SplitName.in(top).equals(Optional.of(split)))
                .sorted(comparing(top -> !SplitName.isPlain(top)))
                .toList();
    }

    /** The outermost folders of the images that lie in at least so many. */
    private Stream<String> topFolders(int depth) {
        return images.stream()
                .map(Source.Entry::names)
                .filter(names -> names.size() > depth)
                .map(names -> names.get(0))
                .distinct();
    }

    /** Unpacking an archive often doubles its folder, as in {@code seg_train/seg_train}. */
    private Split split(String top) {
        Split outer = below(List.of(top));
        List<String> inner = outer.classes();
        Split doubled =
                inner.size() == 1 && SplitName.in(inner.get(0)).isPresent() ? below(List.of(top, inner.get(0))) : outer;
        return doubled.images.isEmpty() ? outer : doubled;
    }

    private Split below(List<String> path) {
        int depth = path.size();
        List<Image> found = images.stream()
                .filter(entry -> entry.names().size() > depth + 1
                        && entry.names().subList(0, depth).equals(path))
                .map(entry ->
                        new Image(entry.file(), Names.checked(entry.names().get(depth), Place.of(entry.file()))))
                .toList();
        return new Split(String.join("/", path), found);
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
            notes.accept("Took the folders " + Excerpt.of(named)
                    + " as classes. If they are splits, name them train and test.");
        }
    }

    private void requireSameSpelling(Split training, Split testing) {
        List<String> trained = training.classes();
        Function<String, Integer> alike = Names.finder(trained);
        for (String name : testing.classes()) {
            if (alike.apply(name) >= 0 && !trained.contains(name)) {
                throw place.refuse(
                        Fault.LOOKALIKE,
                        Excerpt.of(testing.path + "/" + name) + " looks like another spelling of "
                                + Excerpt.of(training.path + "/" + trained.get(alike.apply(name))),
                        "Rename one of them, so that a class has the same name in each split.");
            }
        }
    }

    private Split taken(Split split, String role) {
        if (!SplitName.isPlain(split.path)) {
            notes.accept("Took " + Excerpt.of(split.path) + " as the " + role + " split.");
        }
        return split;
    }

    /** Among many other folders, {@code bullet_train} and {@code test_tube} are classes. */
    private static boolean areSplits(List<String> folders) {
        return folders.stream().flatMap(name -> SplitName.in(name).stream()).count() * 2 >= folders.size();
    }

    private static boolean areOfSeveralSplits(Stream<String> folders) {
        Set<SplitName> splits =
                folders.flatMap(name -> SplitName.in(name).stream()).collect(toSet());
        return splits.contains(SplitName.TRAINING) && splits.size() > 1;
    }
}

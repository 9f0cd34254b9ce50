package dev.assay.dataset.array;

import com.google.common.collect.Lists;
import dev.assay.dataset.Schema;
import dev.assay.dataset.array.ArrayFile.Pair;
import dev.assay.dataset.encoding.Axes;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.rows.DataFormat;
import dev.assay.dataset.rows.ParsedRows;
import dev.assay.dataset.rows.RowCollector;
import dev.assay.dataset.rows.Source;
import dev.assay.dataset.rows.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Grey images and their labels in IDX files, under the names that MNIST and its successors use. */
public final class IdxFormat implements DataFormat {
    private static final Pattern NAME = Pattern.compile(
            "(?<prefix>[^.].*[-_.]|)(?<split>train|t10k|test)[-_.](?<part>images|labels)[-_.]idx\\d[-_.]ubyte(\\.gz)?");

    @Override
    public boolean claims(Source source) {
        Collection<Path> found = source.model() == null ? byRole(source).values() : imagesToPredictOn(source);
        return !found.isEmpty() || source.startsWith("\\x00\\x00[\\x08-\\x0e][\\x01-\\x04]");
    }

    @Override
    public List<Path> files(Source source) {
        return splits(source).stream()
                .flatMap(split ->
                        Stream.of(split.inputs().file(), split.labelsOrInputs().file()))
                .toList();
    }

    @Override
    public ParsedRows read(Source source, RowCollector rows) {
        if (!source.isFolder()) {
            throw source.refuse(
                    "this is one IDX file", "Set data.path to the folder that holds the images and the labels.");
        }
        List<Pair> splits = splits(source);
        Place place = splits.get(0).labelsOrInputs().place();
        rows.requireClassification(place, "an IDX dataset");
        ArrayRows arrays = new ArrayRows(splits, rows);
        BitSet trained = labels(splits.get(0));
        if (trained.cardinality() < 2 && !rows.isPartial()) {
            throw place.refuse(
                    "there is only one class: every label is " + trained.nextSetBit(0), "Add images of another class.");
        }
        int tested = splits.size() > 1 ? labels(splits.get(1)).length() : 0;
        List<String> classes = Names.numbered(Math.max(trained.length(), tested));
        rows.noteUntrained(classes.stream()
                .filter(name -> !trained.get(Integer.parseInt(name)))
                .toList());
        rows.noteIgnored("IDX files", "");
        Target target = new Target(classes, Names.indices(classes), place);
        return arrays.grids(target, Axes.of(arrays.header().rowShape(), true), Encoding.start(Encoding.Kind.PIXELS));
    }

    /** The labels are those that lie beside the images, if any do. */
    @Override
    public void readInputs(Source source, Schema model, InputVisitor visitor) {
        List<Path> candidates = source.isFolder() ? imagesToPredictOn(source) : List.of(source.path());
        if (candidates.stream().map(IdxFormat::unpackedName).distinct().count() > 1) {
            List<String> names = Lists.transform(candidates, file -> String.valueOf(file.getFileName()));
            throw source.refuse("it holds several files of IDX images", "Name one of " + Excerpt.of(names) + ".");
        }
        Path images = candidates.get(0);
        String name = unpackedName(images).replaceFirst("images([-_.])idx3", "labels$1idx1");
        Optional<ArrayFile> labels = Stream.of(name, name + ".gz")
                .map(images::resolveSibling)
                .filter(file -> !name.equals(unpackedName(images)) && Files.isRegularFile(file))
                .findFirst()
                .map(file -> new ArrayFile("labels", file, null, 1));
        ArrayInputs.read(new Pair(new ArrayFile("images", images, null, 3), labels.orElse(null)), model, visitor);
    }

    /** A folder's test images, or else all. They are sorted, so an unpacked file comes before its archive. */
    private static List<Path> imagesToPredictOn(Source source) {
        List<Path> images = named(source.files(), "(?s)(?!\\.).*images[-_.]idx3[-_.]ubyte(\\.gz)?");
        List<Path> test = named(images, "(?s)(.*[-_.])?(t10k|test)[-_.].*");
        return test.isEmpty() ? images : test;
    }

    private static List<Path> named(List<Path> files, String regex) {
        return files.stream()
                .filter(file -> Source.lowerCaseName(file).matches(regex))
                .toList();
    }

    private static List<Pair> splits(Source source) {
        Map<String, Path> byRole = byRole(source);
        boolean hasTest = byRole.containsKey("test-images") || byRole.containsKey("test-labels");
        BiFunction<String, Integer, ArrayFile> required = (role, dimensions) -> {
            Path file = byRole.get(role);
            if (file == null) {
                String wayOut = "Add it, with a name like " + role + "-idx" + dimensions + "-ubyte.gz.";
                throw source.refuse("its " + role + " file is missing", wayOut);
            }
            return new ArrayFile(role, file, null, dimensions);
        };
        return Stream.of("train", "test")
                .limit(hasTest ? 2 : 1)
                .map(split -> new Pair(required.apply(split + "-images", 3), required.apply(split + "-labels", 1)))
                .toList();
    }

    private static Map<String, Path> byRole(Source source) {
        Map<String, Path> byRole = new HashMap<>();
        Set<String> prefixes = new TreeSet<>();
        for (Path file : source.files()) {
            Matcher name = NAME.matcher(Source.lowerCaseName(file));
            if (!name.matches()) {
                continue;
            }
            prefixes.add(name.group("prefix"));
            if (prefixes.size() > 1) {
                String cause = "it holds IDX files of several datasets, with the prefixes "
                        + Excerpt.of(List.copyOf(prefixes));
                throw source.refuse(cause, "Set data.path to a folder with the files of one.");
            }
            String role = (name.group("split").equals("train") ? "train-" : "test-") + name.group("part");
            // Downloaders leave the archive beside what they unpacked. The unpacked file sorts first, and is kept.
            Path rival = byRole.putIfAbsent(role, file);
            if (rival != null && !name.group().equals(Source.lowerCaseName(rival) + ".gz")) {
                String both = Excerpt.of(rival.getFileName()) + " and " + Excerpt.of(file.getFileName());
                throw source.refuse("both " + both + " could be its " + role + " file", "Remove one of them.");
            }
        }
        return byRole;
    }

    private static BitSet labels(Pair split) {
        BitSet seen = new BitSet();
        try (ArrayReader labels = new ArrayReader(split.labelsOrInputs())) {
            while (labels.hasNext()) {
                seen.set((int) labels.next()[0]);
            }
        }
        return seen;
    }

    private static String unpackedName(Path file) {
        return String.valueOf(file.getFileName()).replaceFirst("(?i)\\.gz$", "");
    }
}

package dev.assay.dataset.reading;

import dev.assay.dataset.InvalidDataException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds inputs and labels, for training and for testing, among named arrays. */
final class ArraySplits {
    private static final List<String> INPUTS =
            List.of("x", "inputs", "input", "images", "features", "data", "tokens", "arr_0", "");
    private static final List<String> LABELS = List.of("y", "labels", "label", "targets", "target", "arr_1");
    private static final List<String> TEST_SPLITS = List.of("test", "val", "valid", "validation");
    private static final String SPLIT = "(train|test|val|valid|validation)";

    private final List<ArrayFile> arrays;
    private final Place place;

    /** The arrays of one split. Without labels, they are among the inputs. */
    record Pair(ArrayFile inputs, @Nullable ArrayFile labels) {}

    private ArraySplits(List<ArrayFile> arrays, Place place) {
        this.arrays = arrays;
        this.place = place;
    }

    /** The training split, then the test split if there is one. */
    static List<Pair> find(List<ArrayFile> arrays, Place place, Reading reading) {
        List<Pair> pairs = arrays.size() == 1
                ? List.of(new Pair(arrays.get(0), null))
                : new ArraySplits(arrays, place).pairs(reading);
        List<String> unused = arrays.stream()
                .filter(array ->
                        pairs.stream().noneMatch(pair -> array.equals(pair.inputs()) || array.equals(pair.labels())))
                .map(ArrayFile::name)
                .toList();
        if (!unused.isEmpty()) {
            reading.note("Ignored these arrays: " + Excerpt.of(unused) + ".");
        }
        return pairs;
    }

    static boolean namesInputs(ArrayFile array) {
        return INPUTS.contains(role(array.name()));
    }

    static boolean namesLabels(ArrayFile array) {
        return LABELS.contains(role(array.name()));
    }

    private List<Pair> pairs(Reading reading) {
        String named = reading.options().inputs();
        List<String> inputs = named == null ? INPUTS : List.of(role(named));
        boolean byColumn = reading.label() != null && Numbers.isNumber(reading.label());
        List<String> labels = byColumn ? List.of() : reading.label() == null ? LABELS : List.of(role(reading.label()));
        String training = one(inputs, "train", "data.inputs") == null ? "" : "train";
        List<Pair> pairs = new ArrayList<>(List.of(
                new Pair(require(inputs, training, "inputs", "data.inputs"), one(labels, training, "data.label"))));
        boolean labelled = pairs.get(0).labels() != null;
        boolean tokens = Boolean.TRUE.equals(reading.options().tokens());
        boolean othersAreSplits = arrays.stream().allMatch(array -> inputs.contains(role(array.name())));
        if (!labelled && !byColumn && (reading.label() != null || (!tokens && !othersAreSplits))) {
            throw missing("labels", training, "data.label");
        }
        for (String split : TEST_SPLITS) {
            ArrayFile test = one(inputs, split, "data.inputs");
            if (test != null && (!labelled || one(labels, split, "data.label") != null)) {
                pairs.add(new Pair(test, labelled ? require(labels, split, "labels", "data.label") : null));
                break;
            }
        }
        return pairs;
    }

    private ArrayFile require(List<String> roles, String split, String what, String key) {
        ArrayFile array = one(roles, split, key);
        if (array == null) {
            throw missing(what, split, key);
        }
        return array;
    }

    private InvalidDataException missing(String what, String split, String key) {
        return place.refuse(
                "it is not clear which array holds the " + (split.isEmpty() ? "" : split + " ") + what,
                "Name the arrays x and y, or set " + key + " to one of " + names(arrays));
    }

    private @Nullable ArrayFile one(List<String> roles, String split, String key) {
        List<ArrayFile> found = arrays.stream()
                .filter(array -> roles.contains(role(array.name()))
                        && split(array.name()).equals(split))
                .toList();
        if (found.size() > 1) {
            throw place.refuse(
                    "several arrays could have the same part",
                    "Remove one, or set " + key + " to one of " + names(found));
        }
        return found.isEmpty() ? null : found.get(0);
    }

    /** What is left of a name such as X_train without its split. */
    private static String role(String name) {
        return name.toLowerCase(Locale.ROOT).replaceFirst("^" + SPLIT + "([-_.]|$)|[-_.]" + SPLIT + "$", "");
    }

    private static String split(String name) {
        Matcher split = Pattern.compile("(?:^|[-_.])" + SPLIT + "(?:[-_.]|$)").matcher(name.toLowerCase(Locale.ROOT));
        return split.find() ? split.group(1) : "";
    }

    private static String names(List<ArrayFile> arrays) {
        return Excerpt.of(arrays.stream().map(ArrayFile::name).toList()) + ".";
    }
}

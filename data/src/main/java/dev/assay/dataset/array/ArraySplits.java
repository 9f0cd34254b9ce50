package dev.assay.dataset.array;

import com.google.common.collect.Iterables;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.array.ArrayFile.Pair;
import dev.assay.dataset.files.WrittenNumbers;
import dev.assay.dataset.rows.Source;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds inputs and labels, for training and for testing, among named arrays. */
record ArraySplits(List<ArrayFile> arrays, Source source) {
    private static final List<String> INPUTS =
            List.of("x", "inputs", "input", "images", "features", "data", "tokens", "arr_0", "");
    private static final List<String> LABELS = List.of("y", "labels", "label", "targets", "target", "arr_1");
    private static final String SPLIT = "(train|test|val|valid|validation)";

    static boolean namesInputs(ArrayFile array) {
        return INPUTS.contains(role(array.name()));
    }

    static boolean namesValidation(ArrayFile array) {
        return split(array.name()).startsWith("val");
    }

    static boolean namesLabels(ArrayFile array) {
        return LABELS.contains(role(array.name()));
    }

    /**
     * The training split, then the held-out one if there is any. That chooses the best round, so it is the validation
     * split where there are both, except at a site, which draws its validation rows itself.
     */
    List<Pair> toTrainOn(boolean site) {
        if (arrays.size() == 1) {
            return List.of(new Pair(arrays.get(0), null));
        }
        String named = source.options().inputs();
        String label = source.label();
        List<String> inputs = named == null ? INPUTS : List.of(role(named));
        boolean byColumn = label != null && WrittenNumbers.isNumber(label);
        List<String> labels = byColumn ? List.of() : label == null ? LABELS : List.of(role(label));
        String split = one(inputs, "train", "data.inputs") == null ? "" : "train";
        ArrayFile trained = one(inputs, split, "data.inputs");
        if (trained == null) {
            throw missing("inputs", split, "data.inputs");
        }
        Pair training = new Pair(trained, one(labels, split, "data.label"));
        boolean labelled = training.labels() != null;
        boolean tokens = Boolean.TRUE.equals(source.options().tokens());
        boolean othersAreSplits = arrays.stream().allMatch(array -> inputs.contains(role(array.name())));
        if (!labelled && !byColumn && (label != null || (!tokens && !othersAreSplits))) {
            throw missing("labels", split, "data.label");
        }
        for (String name :
                site ? List.of("test", "val", "valid", "validation") : List.of("val", "valid", "validation", "test")) {
            ArrayFile test = one(inputs, name, "data.inputs");
            ArrayFile testLabels = test != null && labelled ? one(labels, name, "data.label") : null;
            if (test != null && (!labelled || testLabels != null)) {
                return List.of(training, new Pair(test, testLabels));
            }
        }
        return List.of(training);
    }

    /** The test split, or else the one that is least like training. It needs no labels. */
    Pair toPredictOn() {
        if (arrays.size() == 1) {
            return new Pair(arrays.get(0), null);
        }
        for (String split : List.of("(?i).*test.*", "(?i).*val.*", "(?i)(?!.*train).*", ".*")) {
            List<ArrayFile> ofSplit =
                    arrays.stream().filter(array -> array.name().matches(split)).toList();
            List<ArrayFile> inputs =
                    ofSplit.stream().filter(ArraySplits::namesInputs).toList();
            if (inputs.size() == 1) {
                return new Pair(inputs.get(0), Iterables.find(ofSplit, ArraySplits::namesLabels, null));
            }
        }
        String cause = "it is not clear which of " + ArrayFile.names(arrays) + " holds the inputs";
        throw source.refuse(cause, "Name that array x, and its labels y.");
    }

    private InvalidDataException missing(String what, String split, String key) {
        String wayOut = "Name the arrays x and y, or set " + key + " to one of " + ArrayFile.names(arrays) + ".";
        return source.refuse("it is not clear which array holds the " + (split + " " + what).strip(), wayOut);
    }

    private @Nullable ArrayFile one(List<String> roles, String split, String key) {
        List<ArrayFile> found = arrays.stream()
                .filter(array -> roles.contains(role(array.name()))
                        && split(array.name()).equals(split))
                .toList();
        if (found.size() > 1) {
            String wayOut = "Remove one, or set " + key + " to one of " + ArrayFile.names(found) + ".";
            throw source.refuse("several arrays could have the same part", wayOut);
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
}

package dev.assay.dataset.files;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import java.text.Normalizer;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gives labels and column names one spelling, whatever saved them. */
public final class Names {
    private static final Pattern SPACES = Pattern.compile("[\\s\\p{Z}]+");
    private static final CharMatcher PADDING = CharMatcher.forPredicate(unit ->
            Character.isWhitespace(unit) || Character.isSpaceChar(unit) || unit == '\u200b' || unit == '\ufeff');

    private Names() {}

    /** Unlike {@link String#strip}, this takes no-break and zero-width spaces too. */
    public static String unpad(String text) {
        return PADDING.trimFrom(text);
    }

    public static String normalise(String text) {
        return SPACES.matcher(Normalizer.normalize(unpad(text), Normalizer.Form.NFC))
                .replaceAll(" ");
    }

    /** Normalises a name that will be saved with the model and printed, and refuses one that is unfit for that. */
    public static String checked(String text, Place place) {
        if (text.length() > DataLimits.NAME_CHARACTERS) {
            throw place.refuse(
                    Excerpt.of(text) + " is longer than the limit of " + DataLimits.NAME_CHARACTERS + " characters",
                    "Shorten it.");
        }
        String name = normalise(text);
        if (name.chars().anyMatch(character -> Character.isISOControl(character) || character == '\ufffd')) {
            throw place.refuse(
                    Excerpt.of(name) + " holds a control character or bytes that are not text",
                    "Remove them, or set data.charset if the file is not UTF-8.");
        }
        return name;
    }

    /** What spellings of one thing share. Single letters keep their case, since "a" and "A" are two classes of handwriting. */
    public static String look(String name) {
        if (WrittenNumbers.isNumber(name)) {
            return WrittenNumbers.exactValue(name).toPlainString();
        }
        if (name.length() == 1) {
            return name;
        }
        String folded = Normalizer.normalize(name, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
        return folded.endsWith(".") ? folded.substring(0, folded.length() - 1) : folded;
    }

    /** By value if all are numbers, and otherwise as text. */
    public static List<String> inClassOrder(Collection<String> names) {
        Stream<String> sorted = names.stream().sorted();
        return areNumbers(names)
                ? sorted.sorted(Comparator.comparing(WrittenNumbers::exactValue))
                        .toList()
                : sorted.toList();
    }

    public static boolean areNumbers(Collection<String> names) {
        return names.stream().allMatch(WrittenNumbers::isNumber);
    }

    /** The names of so many classes that have only their numbers. */
    public static List<String> numbered(int count) {
        return IntStream.range(0, count).mapToObj(Integer::toString).toList();
    }

    /** Each name's index. Of equal names, the first counts. */
    public static Map<String, Integer> indices(List<String> names) {
        Map<String, Integer> indices = new HashMap<>();
        IntStream.range(0, names.size()).forEach(index -> indices.putIfAbsent(names.get(index), index));
        return indices;
    }

    /** Gives the index of the name that another looks like, or -1. */
    public static Function<String, Integer> finder(List<String> names) {
        Map<String, Integer> byLook = indices(Lists.transform(names, Names::look));
        return name -> byLook.getOrDefault(look(name), -1);
    }
}

package dev.assay.dataset.reading;

import java.text.Normalizer;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gives labels and column names one spelling, whatever saved them. */
public final class Names {
    private static final Pattern SPACES = Pattern.compile("[\\s\\p{Z}]+");

    private Names() {}

    /** Unlike {@link String#strip}, this takes no-break and zero-width spaces too. */
    static String unpad(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isPadding(text.charAt(start))) {
            start++;
        }
        while (start < end && isPadding(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    static String normalise(String text) {
        return SPACES.matcher(Normalizer.normalize(unpad(text), Normalizer.Form.NFC))
                .replaceAll(" ");
    }

    /** Normalises a name that will be saved with the model and printed, and refuses one that is unfit for that. */
    static String checked(String text, Place place) {
        if (text.length() > Limits.NAME_CHARACTERS) {
            throw place.refuse(
                    Excerpt.of(text) + " is longer than the limit of " + Limits.NAME_CHARACTERS + " characters",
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
        if (Numbers.isNumber(name)) {
            return Numbers.exactValue(name).toPlainString();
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
                ? sorted.sorted(Comparator.comparing(Numbers::exactValue)).toList()
                : sorted.toList();
    }

    public static boolean areNumbers(Collection<String> names) {
        return names.stream().allMatch(Numbers::isNumber);
    }

    private static boolean isPadding(char character) {
        return Character.isWhitespace(character)
                || Character.isSpaceChar(character)
                || character == '\u200b'
                || character == '\ufeff';
    }
}

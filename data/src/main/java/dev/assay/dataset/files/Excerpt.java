package dev.assay.dataset.files;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Shows a user's text in a message: short, on one line, and with nothing that a terminal would obey. */
public final class Excerpt {
    private static final int TEXT_CHARACTERS = 40;
    private static final int PATH_CHARACTERS = 300;
    private static final int LISTED = 10;
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

    private Excerpt() {}

    public static String of(String text) {
        boolean cut = text.length() > TEXT_CHARACTERS;
        return "'" + escape(cut ? text.substring(0, TEXT_CHARACTERS) + "..." : text) + "'";
    }

    /** A long path keeps its end, where the file's name is. */
    public static String of(Path path) {
        String text = path.toString();
        int excess = text.length() - PATH_CHARACTERS;
        return escape(excess > 0 ? "..." + text.substring(excess) : text);
    }

    /** A long list keeps both ends, since a label is usually the first or the last column. */
    public static String of(List<String> texts) {
        int size = texts.size();
        if (size > LISTED) {
            return of(texts.subList(0, LISTED / 2)) + ", ... " + of(texts.subList(size - LISTED / 2, size));
        }
        return texts.stream().map(Excerpt::of).collect(joining(", "));
    }

    private static String escape(String text) {
        return UNPRINTABLE
                .matcher(text)
                .replaceAll(found -> String.format("\\\\u%04x", found.group().codePointAt(0)));
    }
}

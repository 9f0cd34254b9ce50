package dev.assay.dataset.reading;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** Shows a user's text in a message: short, on one line, and with nothing that a terminal would obey. */
public final class Excerpt {
    private static final int TEXT_CHARACTERS = 40;
    private static final int PATH_CHARACTERS = 300;
    private static final int LISTED = 10;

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
        return texts.stream().map(Excerpt::of).collect(Collectors.joining(", "));
    }

    private static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        text.codePoints().forEach(character -> {
            switch (Character.getType(character)) {
                case Character.CONTROL,
                        Character.FORMAT,
                        Character.SURROGATE,
                        Character.LINE_SEPARATOR,
                        Character.PARAGRAPH_SEPARATOR -> escaped.append(String.format("\\u%04x", character));
                default -> escaped.appendCodePoint(character);
            }
        });
        return escaped.toString();
    }
}

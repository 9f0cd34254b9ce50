package dev.assay.workflow.message;

import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps a user's or a host's text from acting on a terminal or a log. */
public final class Text {
    private static final int LONGEST = 400;

    // A cut passage is well under the limit, so that it passes again with some words put before it.
    private static final int LONGEST_PASSAGE = 16_000;
    private static final int KEPT_AT_THE_START = 3_000;
    private static final int KEPT_AT_THE_END = 9_000;

    private static final Pattern FORMULA =
            Pattern.compile("(^|[,;\\t])([\\s\\p{Z}\"]*[=+\\-@\\uff1d\\uff0b\\uff0d\\uff20])");

    private Text() {}

    /** The text on one line of bounded length, with control and direction characters written out. */
    public static String harmless(@Nullable String text) {
        String whole = Objects.toString(text, "");
        StringBuilder line = new StringBuilder();
        whole.codePoints().limit(LONGEST).forEach(character -> append(line, character));
        return whole.codePointCount(0, whole.length()) > LONGEST ? line + "..." : line.toString();
    }

    /** The same for a traceback: it keeps its lines, and a long one loses its middle, since the cause comes last. */
    public static String passage(@Nullable String text) {
        StringBuilder lines = new StringBuilder();
        Objects.toString(text, "")
                .replace("\r\n", "\n")
                .replace("\t", "    ")
                .codePoints()
                .forEach(character -> {
                    if (character == '\n') {
                        lines.append('\n');
                    } else {
                        append(lines, character);
                    }
                });
        if (lines.codePointCount(0, lines.length()) > LONGEST_PASSAGE) {
            lines.replace(
                    lines.offsetByCodePoints(0, KEPT_AT_THE_START),
                    lines.offsetByCodePoints(lines.length(), -KEPT_AT_THE_END),
                    "\n... (cut) ...\n");
        }
        return lines.toString();
    }

    /** For a cell of a table. An apostrophe goes before whatever could start a formula, also where another locale's separator would cut the cell. */
    public static String inert(String text) {
        return FORMULA.matcher(harmless(text)).replaceAll("$1'$2");
    }

    /** The same for a text of any length, which keeps its lines. */
    public static String inertLines(String text) {
        return text.lines()
                .map(line -> {
                    StringBuilder shown = new StringBuilder();
                    line.codePoints().forEach(character -> append(shown, character));
                    return FORMULA.matcher(shown).replaceAll("$1'$2");
                })
                .collect(Collectors.joining("\n"));
    }

    private static void append(StringBuilder text, int character) {
        if (actsOnATerminal(character)) {
            text.append(String.format(Locale.ROOT, "\\u%04x", character));
        } else {
            text.appendCodePoint(character);
        }
    }

    // Fixed ranges, not the JDK's Unicode tables: the result is part of histories that other JDKs replay.
    private static boolean actsOnATerminal(int character) {
        return Character.isISOControl(character)
                || (character >= 0x2028 && character <= 0x202e)
                || (character >= 0x2066 && character <= 0x2069)
                || character == 0x061c
                || character == 0x200e
                || character == 0x200f
                || (character >= Character.MIN_SURROGATE && character <= Character.MAX_SURROGATE);
    }
}

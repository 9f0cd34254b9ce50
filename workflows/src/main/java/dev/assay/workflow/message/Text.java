package dev.assay.workflow.message;

import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps a user's or a host's text from acting on a terminal or a log. */
public final class Text {
    private static final int LONGEST = 400;

    private Text() {}

    /** The text on one line of bounded length, with control and direction characters written out. */
    public static String harmless(@Nullable String text) {
        String whole = Objects.toString(text, "");
        StringBuilder line = new StringBuilder();
        whole.codePoints().limit(LONGEST).forEach(character -> {
            if (actsOnATerminal(character)) {
                line.append(String.format(Locale.ROOT, "\\u%04x", character));
            } else {
                line.appendCodePoint(character);
            }
        });
        return whole.codePointCount(0, whole.length()) > LONGEST ? line + "..." : line.toString();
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

package dev.assay.audit.text;

import dev.assay.workflow.message.Text;
import java.util.regex.Pattern;

/** Keeps a name one word in a command that a user may paste. */
public final class Shell {
    private static final Pattern PLAIN = Pattern.compile("[\\p{L}\\p{N}_./:@%+=,-]+");

    private Shell() {}

    public static String word(String text) {
        String shown = Text.harmless(text);
        return PLAIN.matcher(shown).matches() ? shown : "'" + shown.replace("'", "'\\''") + "'";
    }
}

package dev.assay.workflow.message;

/** Keeps a user's or a host's text from becoming a link, an image or markup in the Temporal UI. */
public final class Markdown {
    private Markdown() {}

    /** The text as code within a line. Escaping would not do: a bare address still becomes a link. */
    public static String code(String text) {
        return "`" + Text.harmless(text).replace('`', '\'') + "`";
    }
}

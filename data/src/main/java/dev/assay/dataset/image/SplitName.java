package dev.assay.dataset.image;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/** The splits that a folder's name can stand for. A name with the words of several stands for the first. */
enum SplitName {
    TRAINING("train|training"),
    TEST("test|testing"),
    VALIDATION("val|valid|validation");

    private static final Pattern BETWEEN_WORDS = Pattern.compile("\\P{L}+|(?<=\\p{Ll})(?=\\p{Lu})");

    private final Pattern alone;
    private final Pattern word;

    SplitName(String words) {
        alone = Pattern.compile("(?i)" + words);
        word = Pattern.compile("(?i)(" + words + ")(set|data|dataset|images)?");
    }

    /** The split that one of the words names, as in {@code seg_train}, {@code TestSet} and {@code val2017}. */
    static Optional<SplitName> in(String name) {
        return Arrays.stream(values()).filter(split -> split.isIn(name)).findFirst();
    }

    /** Whether the name is a split's word and nothing else. */
    static boolean isPlain(String name) {
        return Arrays.stream(values())
                .anyMatch(split -> split.alone.matcher(name).matches());
    }

    private boolean isIn(String name) {
        return BETWEEN_WORDS.splitAsStream(name).anyMatch(word.asMatchPredicate());
    }
}

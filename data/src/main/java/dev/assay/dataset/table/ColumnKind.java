package dev.assay.dataset.table;

import dev.assay.workflow.spec.ReadingOptions;

/** What a column turned out to hold. */
enum ColumnKind {
    NUMBER,
    CATEGORY,
    DATE,
    /** Numbers the rows from 0 or 1, under a name that does not say so. */
    COUNTER,
    /** Numbers the rows in any order, with gaps or repeats, in a first column without a name. */
    INDEX,
    IDENTIFIER,
    TEXT,
    EMPTY;

    boolean isFeature() {
        return this == NUMBER || this == CATEGORY || this == DATE;
    }

    /** What the user is told that it holds. */
    String word() {
        return ReadingOptions.word(this == COUNTER || this == INDEX ? IDENTIFIER : this);
    }

    String reasonToDrop() {
        return switch (this) {
            case COUNTER, INDEX -> "it numbers the rows";
            case TEXT -> "it looks like free text";
            case EMPTY -> "it has no values";
            default -> "it has so many different values that it looks like an identifier";
        };
    }
}

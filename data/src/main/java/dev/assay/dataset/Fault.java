package dev.assay.dataset;

import java.io.Serializable;

/** The kind of a refusal, in words that hold no cell and no path, and so may be told to somebody who sees neither. */
public record Fault(String words) implements Serializable {
    public static final Fault NO_SUCH_FILE = new Fault("there is no such file or folder");
    public static final Fault CHANGED = new Fault("it changed while it was read");
    public static final Fault TOO_FEW_ROWS = new Fault("too few rows");
    public static final Fault CONTINUOUS_LABEL = new Fault("the label looks continuous");
    public static final Fault IDENTIFIER_LABEL = new Fault("the label looks like an identifier");
    public static final Fault MISSING_LABEL = new Fault("the label is missing");
    public static final Fault CONSTANT_LABEL = new Fault("every label is the same");
    public static final Fault TOO_MANY_LABELS = new Fault("there are more labels than the limit");
    public static final Fault TOO_MANY_CATEGORIES = new Fault("the column has more categories than the limit");
    public static final Fault NO_FEATURES = new Fault("no column is left to learn from");
    public static final Fault UNCLEAR_HEADER = new Fault("it is not clear whether the table has a header");
    public static final Fault REPEATED_NAME = new Fault("two columns have the same name");
    public static final Fault REPEATED_HEADER = new Fault("the header is repeated");
    public static final Fault UNPROVEN_HEADER =
            new Fault("its first row could be data, so it is not given out as the columns' names");
    public static final Fault SEQUENCES = new Fault(
            "it is text or tokens, and only tables, records, arrays of numbers and images can stay on their hosts");
    public static final Fault NOT_A_RECORD = new Fault("a row is not a JSON object");
    public static final Fault LONG_RECORD = new Fault("a record is longer than the limit");
    public static final Fault NOT_A_NUMBER = new Fault("a value is not a plain number");

    public static final Fault AMBIGUOUS = new Fault("a value is ambiguous");
    public static final Fault LOOKALIKE = new Fault("a value looks like another spelling");
    public static final Fault TOO_LARGE = new Fault("a value is too large");
    public static final Fault TOO_FAR = new Fault("a value is too far from the others");
    public static final Fault UNREADABLE_IMAGES = new Fault("some images cannot be read");
    public static final Fault UNKNOWN_CATEGORIES = new Fault("a column holds only categories that training never saw");
    public static final Fault OTHER = new Fault("its files are damaged, or do not suit the job's options");

    /** The name is the job's own word, in quotes. */
    public static Fault noColumn(String name) {
        return new Fault("it has no column " + name);
    }
}

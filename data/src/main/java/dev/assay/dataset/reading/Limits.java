package dev.assay.dataset.reading;

import dev.assay.dataset.encoding.Scaling;

/** What a dataset may ask of memory and disk. Each is checked before anything of that size is allocated. */
public final class Limits {
    /** Of one file, after decompression. */
    static final long FILE_BYTES = 8L << 30;

    /** The split keeps four bytes for each row in memory. */
    static final int MOST_ROWS = 50_000_000;

    /** With fewer, nothing worth the name is left to train on once some are held out. */
    static final int FEWEST_ROWS = 10;

    static final int IMAGE_PIXELS = 1 << 20;
    /** Of an image file, which is decoded whole before it is scaled down. */
    static final int SOURCE_PIXELS = 50_000_000;
    /** Of what must be in memory at once: an image file, or an array in column-major order. */
    static final int WHOLE_FILE_BYTES = 256 << 20;

    public static final int FEATURE_COLUMNS = 1 << 16;

    /** It also bounds how much of a file an unclosed quote can pull into memory. */
    static final int ROW_CHARACTERS = 2_000_000;

    /** Of a label or a column's name, which travel with the schema. */
    public static final int NAME_CHARACTERS = 200;

    public static final int CLASSES = 10_000;
    /** In one column, where each becomes an input. */
    public static final int CATEGORIES = 1000;
    /** The inputs of one row, as the model gets them. */
    public static final int ROW_VALUES = 3 << 20;

    private Limits() {}

    static void requireEnoughRows(long rows, Place place) {
        if (rows < FEWEST_ROWS) {
            throw place.refuse(
                    "too few rows: it has " + rows + ", and training needs at least " + FEWEST_ROWS, "Add more rows.");
        }
    }

    static void requireColumnsFit(int features, Place place) {
        if (features > FEATURE_COLUMNS) {
            throw place.refuse(
                    "it has " + features + " feature columns, over the limit of " + FEATURE_COLUMNS,
                    "Use fewer columns.");
        }
    }

    static void requireRowsFit(long rows, Place place) {
        if (rows > MOST_ROWS) {
            throw place.refuse("there are more rows than the limit of " + MOST_ROWS, "Use a sample of the rows.");
        }
    }

    /** For a value that had no say in the scale, and so can lie any distance away. */
    static void requireInReach(Scaling scaling, double value, Place place) {
        if (Float.isInfinite(scaling.apply(value))) {
            throw place.refuse(
                    "the value " + value + " is too far from the others to be scaled",
                    "Correct it, or remove its row.");
        }
    }
}

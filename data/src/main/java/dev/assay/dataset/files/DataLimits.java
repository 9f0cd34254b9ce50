package dev.assay.dataset.files;

import dev.assay.dataset.Fault;

/** What a dataset may ask of memory and disk. Each is checked before anything of that size is allocated. */
public final class DataLimits {
    /** Of one file, after decompression. */
    public static final long FILE_BYTES = 8L << 30;
    /** The split keeps four bytes for each row in memory. */
    public static final int MOST_ROWS = 50_000_000;
    /** With fewer, nothing worth the name is left to train on once some are held out. */
    public static final int FEWEST_ROWS = 10;
    /** Of what must be in memory at once: an image file, or an array in column-major order. */
    public static final int WHOLE_FILE_BYTES = 256 << 20;
    /** Of a label or a column's name, which travel with the schema. */
    public static final int NAME_CHARACTERS = 200;
    /** In one column, where each becomes an input. */
    public static final int CATEGORIES = 1000;
    /** The inputs of one row, as the model gets them. */
    public static final int ROW_VALUES = 3 << 20;
    /** Of one record, as it is stored. */
    public static final int RECORD_BYTES = 1 << 20;

    public static final int FEATURE_COLUMNS = 1 << 16;
    public static final int CLASSES = 10_000;

    private DataLimits() {}

    public static void requireEnoughRows(long rows, Place place) {
        if (rows < FEWEST_ROWS) {
            throw place.refuse(
                    Fault.TOO_FEW_ROWS,
                    "too few rows: it has " + rows + ", and training needs at least " + FEWEST_ROWS,
                    "Add more rows.");
        }
    }

    public static void requireColumnsFit(int count, Place place) {
        if (count > FEATURE_COLUMNS) {
            throw place.refuse(
                    "it has " + count + " feature columns, over the limit of " + FEATURE_COLUMNS, "Use fewer columns.");
        }
    }

    public static void requireRowsFit(long rows, Place place) {
        if (rows > MOST_ROWS) {
            throw place.refuse("there are more rows than the limit of " + MOST_ROWS, "Use a sample of the rows.");
        }
    }
}

package dev.assay.dataset.reading;

import dev.assay.dataset.RowProgress;
import dev.assay.dataset.Schema;
import dev.assay.workflow.spec.DataSpec;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import dev.assay.workflow.spec.ReadingOptions.DateOrder;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One holder's part of a dataset, parsed but not encoded, since the encoding is fitted to all parts together. It may
 * have a single class. For one thread at a time.
 */
public final class Slice implements AutoCloseable {
    static final String UNPROVEN_HEADER = "its first row could be data, so it is not given out as the columns' names";
    static final String SEQUENCES =
            "it is text or tokens, and only tables, arrays of numbers and images can stay on their hosts";

    private final StoredDataset dataset;

    /**
     * A column whose values are stored.
     *
     * @param categories what the values stand for, by index, in a column of categories
     */
    public record Column(
            String name, ColumnType type, @Nullable DateOrder dateOrder, List<String> categories) {}

    private Slice(StoredDataset dataset) {
        this.dataset = dataset;
    }

    /** As {@link DatasetReader#read}. It also refuses sequences, and a header that could be a row of data. */
    public static Slice read(Path path, DataSpec data, Path scratchFolder) {
        Source source = DatasetReader.source(path, data);
        if (source instanceof TextSource
                || (source instanceof NumpySource
                        && Boolean.TRUE.equals(data.reading().tokens()))) {
            throw Place.of(path).refuse(SEQUENCES, "Use one of those.");
        }
        if (source instanceof TableSource) {
            Table table = Table.withLabel(path, data.label(), data.reading());
            if (table.header().written() && !HeaderProof.holds(table)) {
                throw table.header()
                        .place()
                        .refuse(
                                UNPROVEN_HEADER,
                                "Name the columns with words, or set data.header to false if it is data.");
            }
        }
        return new Slice(DatasetReader.store(path, data, scratchFolder, RowProgress.UNSEEN, true));
    }

    /** What these rows would look like on their own. Its encoding is fitted to them, and must not leave the holder. */
    public Schema schema() {
        return dataset.schema();
    }

    /** A table's features, in the order of a row's values. */
    public List<Column> features() {
        return dataset.variables().stream()
                .map(variable ->
                        new Column(variable.name(), variable.type(), variable.dateOrder(), variable.categories()))
                .toList();
    }

    /** All of a table's columns, with those that are not learnt from. */
    public List<Summary.Column> columns() {
        return dataset.columns();
    }

    public int rows() {
        return dataset.file().rows();
    }

    /** How many of the last rows are the dataset's own test split. */
    public int ownTestRows() {
        return dataset.ownTestRows();
    }

    /** Room for one row's values and, after them, its label. */
    public double[] newRow() {
        return new double
                [(dataset.variables().isEmpty()
                                ? schema().inputValues()
                                : dataset.variables().size())
                        + 1];
    }

    /** A missing value is NaN, and a category or a class is its index. */
    public void read(int index, double[] row) {
        ByteBuffer stored = dataset.file().read(index);
        boolean pixels = schema().storage() == Schema.Storage.PIXEL;
        for (int i = 0; i < row.length - 1; i++) {
            row[i] = pixels ? Byte.toUnsignedInt(stored.get()) : stored.getDouble();
        }
        row[row.length - 1] = schema().classes().isEmpty() ? stored.getDouble() : stored.getInt();
    }

    /** Each row's class index. Not for regression. */
    public int[] labels() {
        int[] labels = new int[rows()];
        dataset.file().forEach((row, index) -> labels[index] = RowFile.label(row));
        return labels;
    }

    /** False once it is closed, which a thread that is interrupted while it reads does too. */
    public boolean isOpen() {
        return dataset.file().isOpen();
    }

    @Override
    public void close() {
        dataset.close();
    }
}

package dev.assay.dataset.array;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import dev.assay.dataset.Fault;
import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.files.FileContent;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.Place;
import dev.assay.tensor.Half;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Streams an array's rows, each in row-major order, however they are stored. */
final class ArrayReader implements AutoCloseable {
    private static final MathContext SHORT = new MathContext(15);
    private static final MathContext EXACT = new MathContext(17);

    private final Place place;
    private final FileContent content;
    private final ArrayHeader header;
    private final int width;
    private final boolean transposed;
    private ByteBuffer block = ByteBuffer.allocate(0);
    private long row = -1;

    ArrayReader(ArrayFile file) {
        place = file.place();
        content = new FileContent(file.file(), file.entry(), place, Long.MAX_VALUE);
        try {
            int dimensions = file.idxDimensions();
            header = dimensions == 0
                    ? ArrayHeader.ofNumpy(content, place)
                    : ArrayHeader.ofIdx(content, dimensions, place);
        } catch (RuntimeException e) {
            content.close();
            throw e;
        }
        width = header.rowValues();
        transposed = header.columnMajor() && header.shape().size() > 1;
    }

    /** A number as a label, or null for NaN. Not {@link Double#toString}, whose digits differ between JDKs. */
    static @Nullable String label(double value) {
        if (Double.isNaN(value)) {
            return null;
        }
        BigDecimal brief = new BigDecimal(value, SHORT);
        return (brief.doubleValue() == value ? brief : new BigDecimal(value, EXACT)).toString();
    }

    ArrayHeader header() {
        return header;
    }

    /** Of the row that was read last. */
    Place place() {
        return place.row(row);
    }

    boolean hasNext() {
        return row + 1 < header.rows();
    }

    double[] next() {
        if (header.isText()) {
            throw place.refuse("it holds text, and inputs must be numbers", "Save mixed columns as a CSV table.");
        }
        advance();
        double[] values = new double[width];
        for (int i = 0; i < width; i++) {
            values[i] = number(offset(i));
        }
        return values;
    }

    /** The next row as a label: one value, or a one-hot row's index. Null where it is missing, or is neither. */
    @Nullable
    String nextLabel() {
        if (header.isText() && width == 1) {
            advance();
            String wide = header.order() == ByteOrder.BIG_ENDIAN ? "UTF-32BE" : "UTF-32LE";
            Charset charset = header.kind() == 'S' ? UTF_8 : Charset.forName(wide);
            String padded = new String(block.array(), offset(0), header.itemBytes(), charset);
            return Strings.emptyToNull(Names.unpad(CharMatcher.is('\0').trimTrailingFrom(padded)));
        }
        double[] values = next();
        if (width == 1) {
            return label(values[0]);
        }
        int hot = Doubles.indexOf(values, 1);
        return hot >= 0 && Arrays.stream(values).filter(value -> value != 0).count() == 1 ? label(hot) : null;
    }

    @Override
    public void close() {
        content.close();
    }

    /** Adding zero turns -0 into 0, so that both hash alike. */
    private double number(int at) {
        int bytes = header.itemBytes();
        if (header.kind() == 'f') {
            double value = bytes == 2
                    ? Half.toFloat(block.getShort(at))
                    : bytes == 4 ? block.getFloat(at) : block.getDouble(at);
            if (Math.abs(value) > Float.MAX_VALUE) {
                String cause = "the value " + value + " is too large for a 32-bit float";
                throw place().refuse(Fault.TOO_LARGE, cause, "Correct it, or remove the row.");
            }
            return Double.isNaN(value) ? Double.NaN : value + 0.0;
        }
        long value =
                switch (bytes) {
                    case 1 -> block.get(at);
                    case 2 -> block.getShort(at);
                    case 4 -> block.getInt(at);
                    default -> block.getLong(at);
                };
        return value >= 0 || header.kind() == 'i'
                ? (double) value
                : (double) value + Math.scalb(1.0, bytes * Byte.SIZE);
    }

    /** Where the current row's value of this index lies in the block. */
    private int offset(int index) {
        if (!transposed) {
            return index * header.itemBytes();
        }
        long rest = row * width + index;
        long stored = 0;
        for (long size : Lists.reverse(header.shape())) {
            stored = stored * size + rest % size;
            rest /= size;
        }
        return (int) stored * header.itemBytes();
    }

    /** The block is one row, or all of a transposed array. */
    private void advance() {
        if (++row > 0 && transposed) {
            return;
        }
        long bytes = (transposed ? header.rows() : 1) * width * header.itemBytes();
        if (bytes > DataLimits.WHOLE_FILE_BYTES) {
            throw place.refuse(
                    "it is in Fortran order and over the limit of " + DataLimits.WHOLE_FILE_BYTES + " bytes for that",
                    "Save numpy.ascontiguousarray of it.");
        }
        block = ByteBuffer.wrap(content.readNBytes((int) bytes)).order(header.order());
        boolean cut = block.capacity() < bytes;
        // Reaching the end is also what compares a checksum.
        if (cut || ((transposed || !hasNext()) && content.read() >= 0)) {
            String flaw = !cut
                    ? "it goes on after"
                    : transposed ? "it is truncated within" : "it is truncated after " + row + " of";
            throw place.refuse(flaw + " the " + header.rows() + " rows that its header claims", ArrayHeader.SAVE_AGAIN);
        }
    }
}

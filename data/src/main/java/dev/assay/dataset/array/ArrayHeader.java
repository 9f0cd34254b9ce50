package dev.assay.dataset.array;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.FileContent;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.rows.RowFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a file says of the array that follows.
 *
 * @param kind NumPy's letter: b, i, u or f for numbers, U or S for text
 * @param columnMajor whether the first index changes fastest
 */
record ArrayHeader(char kind, int itemBytes, ByteOrder order, boolean columnMajor, List<Long> shape) {
    static final String NUMPY_MAGIC = "\u0093NUMPY";
    static final String SAVE_AGAIN = "Download or save it again.";

    private static final int LONGEST_HEADER = 1 << 16;
    private static final int MOST_DIMENSIONS = 6;
    private static final int IDX_UNSIGNED_BYTE = 0x08;
    private static final int IDX_PIXELS = 1 << 20;
    private static final Pattern TYPE = Pattern.compile("['\"]descr['\"]\\s*:\\s*(?:\\[|['\"]([^'\"]*)['\"])");
    private static final Pattern ORDER = Pattern.compile("['\"]fortran_order['\"]\\s*:\\s*(True|False)");
    private static final Pattern SHAPE =
            Pattern.compile("['\"]shape['\"]\\s*:\\s*\\(((?:\\s*\\d{1,18}+L?\\s*(?:,|(?=\\)))){0,64})\\s*\\)");
    private static final Pattern READABLE =
            Pattern.compile("[<>](?:[iu][1248]|f[248]|U[1-9]\\d{0,3})|[|<>](?:[biu]1|S[1-9]\\d{0,3})");

    /** It is a Python literal, which is matched here and never evaluated. */
    static ArrayHeader ofNumpy(FileContent content, Place place) {
        String start = new String(content.readNBytes(NUMPY_MAGIC.length() + 2), ISO_8859_1);
        if (!start.matches(NUMPY_MAGIC + "[\\x01-\\x03]\\x00")) {
            throw place.refuse("it does not start as a NumPy file of version 1 to 3 does", SAVE_AGAIN);
        }
        byte[] length = content.readNBytes(start.charAt(NUMPY_MAGIC.length()) == 1 ? Short.BYTES : Integer.BYTES);
        int size = RowFile.buffer(Integer.BYTES).put(length).getInt(0);
        String text = size < 0 || size > LONGEST_HEADER ? "" : new String(content.readNBytes(size), ISO_8859_1);
        Matcher type = TYPE.matcher(text);
        Matcher order = ORDER.matcher(text);
        Matcher shape = SHAPE.matcher(text);
        if (!type.find() || !order.find() || !shape.find()) {
            throw place.refuse("its NumPy header is damaged", SAVE_AGAIN);
        }
        String code = readable(type.group(1), place);
        int itemBytes = Integer.parseInt(code.substring(2)) * (code.charAt(1) == 'U' ? Integer.BYTES : 1);
        ByteOrder bytes = code.charAt(0) == '>' ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        List<Long> sizes = Splitter.onPattern("\\D")
                .omitEmptyStrings()
                .splitToStream(shape.group(1))
                .map(Long::valueOf)
                .toList();
        return new ArrayHeader(code.charAt(1), itemBytes, bytes, order.group(1).equals("True"), sizes).fitting(place);
    }

    static ArrayHeader ofIdx(FileContent content, int dimensions, Place place) {
        int length = Integer.BYTES * (1 + dimensions);
        ByteBuffer header = ByteBuffer.wrap(content.readNBytes(length));
        if (header.limit() < length) {
            throw place.refuse(
                    header.limit() == 0 ? "the file is empty" : "it is truncated inside its IDX header", SAVE_AGAIN);
        }
        if (header.getShort() != 0) {
            throw place.refuse("it does not start as an IDX file does", SAVE_AGAIN);
        }
        if (header.get() != IDX_UNSIGNED_BYTE) {
            throw place.refuse(
                    String.format("its values have the IDX type 0x%02x", header.get(2)),
                    "Write them as unsigned bytes (0x08), the one type that is read.");
        }
        int declared = Byte.toUnsignedInt(header.get());
        if (declared != dimensions) {
            throw place.refuse(
                    "its number of dimensions is " + declared + ", and should be " + dimensions,
                    "Check that the files' names match what they hold.");
        }
        List<Long> sizes = Stream.generate(() -> Integer.toUnsignedLong(header.getInt()))
                .limit(dimensions)
                .toList();
        DataLimits.requireRowsFit(sizes.get(0), place);
        if (rowSize(sizes) < 1 || rowSize(sizes) > IDX_PIXELS) {
            throw place.refuse(
                    "its header claims images of " + sizes.get(1) + " x " + sizes.get(2)
                            + " pixels, and an image must have from 1 to " + IDX_PIXELS,
                    "Scale the images, or download the file again if it is damaged.");
        }
        return new ArrayHeader('u', 1, ByteOrder.BIG_ENDIAN, false, sizes).fitting(place);
    }

    long rows() {
        return shape.get(0);
    }

    List<Integer> rowShape() {
        return shape.stream().skip(1).map(Math::toIntExact).toList();
    }

    int rowValues() {
        return (int) rowSize(shape);
    }

    boolean isText() {
        return kind == 'U' || kind == 'S';
    }

    boolean isBytes() {
        return kind == 'u' && itemBytes == 1;
    }

    /** A double, since the product of what a header claims may not fit a long. */
    private static double rowSize(List<Long> shape) {
        return shape.stream().skip(1).mapToDouble(Long::doubleValue).reduce(1, (left, right) -> left * right);
    }

    private ArrayHeader fitting(Place place) {
        if (shape.isEmpty() || shape.size() > MOST_DIMENSIONS || shape.contains(0L)) {
            throw place.refuse(
                    "it has the shape " + shape,
                    "Save an array of 1 to " + MOST_DIMENSIONS + " dimensions, with its rows along the first.");
        }
        if (rowSize(shape) > DataLimits.ROW_VALUES) {
            throw place.refuse(
                    "it has the shape " + shape + ", over the limit of " + DataLimits.ROW_VALUES + " values in a row",
                    "Use smaller rows.");
        }
        if (rowSize(shape) * (double) rows() * itemBytes > (double) DataLimits.FILE_BYTES) {
            throw place.refuse(
                    "its header claims the shape " + shape + ", over the limit of " + DataLimits.FILE_BYTES + " bytes",
                    "Use a sample of the rows, or download the file again if it is damaged.");
        }
        return this;
    }

    private static String readable(@Nullable String code, Place place) {
        if (code == null) {
            throw place.refuse(
                    "it is a structured array", "Save a plain array of inputs and one of labels, or a CSV table.");
        }
        if (code.startsWith("|O")) {
            throw place.refuse(
                    "it holds pickled Python objects, which are never loaded since they could run code",
                    "Convert it with astype(float), or labels with astype(str), and save it again.");
        }
        if (!READABLE.matcher(code).matches()) {
            throw place.refuse(
                    "its values have the type " + Excerpt.of(code),
                    "Convert it with astype(float), and save it again.");
        }
        return code;
    }
}

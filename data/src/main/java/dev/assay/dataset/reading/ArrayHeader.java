package dev.assay.dataset.reading;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The header of a {@code .npy} file. It is a Python literal, which is matched here and never evaluated.
 *
 * @param kind NumPy's letter: b, i, u or f for numbers, U or S for text
 * @param columnMajor whether the first index changes fastest
 */
record ArrayHeader(char kind, int itemBytes, ByteOrder order, boolean columnMajor, List<Long> shape) {
    static final String MAGIC = "\u0093NUMPY";
    static final String SAVE_AGAIN = "Download it again, or save it again with NumPy.";

    private static final int LONGEST_HEADER = 1 << 16;
    private static final int MOST_DIMENSIONS = 6;
    private static final Pattern TYPE = Pattern.compile("['\"]descr['\"]\\s*:\\s*(?:\\[|['\"]([^'\"]*)['\"])");
    private static final Pattern ORDER = Pattern.compile("['\"]fortran_order['\"]\\s*:\\s*(True|False)");
    private static final Pattern SHAPE =
            Pattern.compile("['\"]shape['\"]\\s*:\\s*\\(((?:\\s*\\d{1,18}+L?\\s*(?:,|(?=\\)))){0,64})\\s*\\)");
    private static final Pattern READABLE =
            Pattern.compile("[<>](?:[iu][1248]|f[248]|U[1-9]\\d{0,3})|[|<>](?:[biu]1|S[1-9]\\d{0,3})");

    static ArrayHeader read(InputStream stream, Place place) throws IOException {
        String text = text(stream, place);
        Matcher type = TYPE.matcher(text);
        Matcher order = ORDER.matcher(text);
        Matcher shape = SHAPE.matcher(text);
        if (!type.find() || !order.find() || !shape.find()) {
            throw place.refuse("its NumPy header is damaged", SAVE_AGAIN);
        }
        String code = readable(type.group(1), place);
        char kind = code.charAt(1);
        ArrayHeader header = new ArrayHeader(
                kind,
                Integer.parseInt(code.substring(2)) * (kind == 'U' ? Integer.BYTES : 1),
                code.charAt(0) == '>' ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN,
                order.group(1).equals("True"),
                Pattern.compile("\\d+")
                        .matcher(shape.group(1))
                        .results()
                        .map(size -> Long.parseLong(size.group()))
                        .toList());
        header.requireFit(place);
        return header;
    }

    long rows() {
        return shape.get(0);
    }

    long values() {
        return shape.stream().reduce(1L, Math::multiplyExact);
    }

    /** The shape of one row. */
    List<Integer> rowShape() {
        return shape.stream().skip(1).map(Math::toIntExact).toList();
    }

    int rowValues() {
        return Math.toIntExact(values() / rows());
    }

    boolean isText() {
        return kind == 'U' || kind == 'S';
    }

    private void requireFit(Place place) {
        if (shape.isEmpty() || shape.size() > MOST_DIMENSIONS || shape.contains(0L)) {
            throw place.refuse(
                    "it has the shape " + shape,
                    "Save an array of 1 to " + MOST_DIMENSIONS + " dimensions, with its rows along the first.");
        }
        // In doubles, since the product of what a header claims may not fit a long.
        double rowValues =
                shape.stream().skip(1).mapToDouble(Long::doubleValue).reduce(1, (left, right) -> left * right);
        if (rowValues > Limits.ROW_VALUES) {
            throw place.refuse(
                    "it has the shape " + shape + ", over the limit of " + Limits.ROW_VALUES + " values in a row",
                    "Use smaller rows.");
        }
        if (rowValues * (double) rows() * itemBytes > (double) Limits.FILE_BYTES) {
            throw place.refuse(
                    "its header claims the shape " + shape + ", over the limit of " + Limits.FILE_BYTES + " bytes",
                    "Use a sample of the rows.");
        }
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

    private static String text(InputStream stream, Place place) throws IOException {
        String start = new String(stream.readNBytes(MAGIC.length() + 2), StandardCharsets.ISO_8859_1);
        if (!start.matches(MAGIC + "[\\x01-\\x03]\\x00")) {
            throw place.refuse("it does not start as a NumPy file of version 1 to 3 does", SAVE_AGAIN);
        }
        byte[] length = stream.readNBytes(start.charAt(MAGIC.length()) == 1 ? Short.BYTES : Integer.BYTES);
        int size = RowFile.buffer(Integer.BYTES).put(length).getInt(0);
        if (size < 0 || size > LONGEST_HEADER) {
            throw place.refuse("its NumPy header is damaged", SAVE_AGAIN);
        }
        return new String(stream.readNBytes(size), StandardCharsets.ISO_8859_1);
    }
}

package dev.assay.executor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Rows of named fields, each a JSON object in UTF-8. A batch's inputs are {@code I64[rows, width]}, whose bytes hold each
 * row's text and then zeros. A row that is a whole number is made up: the executor invents one from that seed.
 */
public enum Records {
    /** Each has a class or a value to predict. */
    LABELLED,
    /** The model makes its own targets of them, as a language model does. A batch's labels are zeros. */
    UNLABELLED;

    public static Tensor pack(List<byte[]> rows) {
        int width = rows.stream().mapToInt(row -> row.length).max().orElse(0) / Long.BYTES + 1;
        ByteBuffer bytes = ByteBuffer.allocate(Math.multiplyExact(rows.size(), width * Long.BYTES));
        for (int row = 0; row < rows.size(); row++) {
            bytes.put(row * width * Long.BYTES, rows.get(row));
        }
        return new Tensor(DataType.I64, List.of(rows.size(), width), bytes);
    }

    public static List<byte[]> unpack(Tensor inputs) {
        int width = inputs.shape().get(1) * Long.BYTES;
        ByteBuffer bytes = inputs.data();
        List<byte[]> rows = new ArrayList<>();
        for (int start = 0; start < bytes.limit(); start += width) {
            int length = 0;
            while (length < width && bytes.get(start + length) != 0) {
                length++;
            }
            byte[] row = new byte[length];
            bytes.get(start, row);
            rows.add(row);
        }
        return rows;
    }

    static Tensor madeUp(int rows, Random random) {
        return pack(Stream.generate(() ->
                        Integer.toString(random.nextInt(Integer.MAX_VALUE)).getBytes(UTF_8))
                .limit(rows)
                .toList());
    }
}

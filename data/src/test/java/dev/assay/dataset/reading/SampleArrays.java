package dev.assay.dataset.reading;

import dev.assay.dataset.rows.RowFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes NumPy files. */
public final class SampleArrays {
    private SampleArrays() {}

    /** The values are given by their position in the file. */
    public static byte[] npy(String type, IntToDoubleFunction value, int... shape) {
        int count = Arrays.stream(shape).reduce(1, Math::multiplyExact);
        ByteBuffer data = ByteBuffer.allocate(count * Integer.parseInt(type.substring(2)))
                .order(type.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < count; i++) {
            double number = value.applyAsDouble(i);
            switch (type.substring(1)) {
                case "f8" -> data.putDouble(number);
                case "f4" -> data.putFloat((float) number);
                case "i8" -> data.putLong((long) number);
                case "i4" -> data.putInt((int) number);
                case "i2", "u2", "f2" -> data.putShort((short) (int) number);
                default -> data.put((byte) (int) number);
            }
        }
        return npy(
                type, Arrays.stream(shape).mapToObj(size -> size + ",").collect(Collectors.joining(" ")), data.array());
    }

    public static byte[] npy(String type, String shape, byte[] data) {
        byte[] header =
                Samples.utf8("{'descr': '" + type + "', 'fortran_order': False, 'shape': (" + shape + "), }  \n");
        return RowFile.buffer(10 + header.length + data.length)
                .put("\u0093NUMPY\1\0".getBytes(StandardCharsets.ISO_8859_1))
                .putShort((short) header.length)
                .put(header)
                .put(data)
                .array();
    }

    public static byte[] inFortranOrder(byte[] npy) {
        return new String(npy, StandardCharsets.ISO_8859_1)
                .replace("False", "True ")
                .getBytes(StandardCharsets.ISO_8859_1);
    }

    public static byte[] npz(Map<String, byte[]> arrays) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream archive = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, byte[]> array : new TreeMap<>(arrays).entrySet()) {
                ZipEntry entry = new ZipEntry(array.getKey() + ".npy");
                // A fixed time keeps the bytes, and so their seeded mutations, the same in every run.
                entry.setTimeLocal(LocalDate.of(2020, 1, 1).atStartOfDay());
                archive.putNextEntry(entry);
                archive.write(array.getValue());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}

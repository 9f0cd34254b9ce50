package dev.assay.tensor;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.crypto.Sha256;
import dev.assay.executor.DataType;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.workflow.message.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The safetensors format, in one canonical form: tensors in the order of their names, no gaps and no metadata. Equal
 * tensors therefore have equal bytes, and the hash of those bytes is what a commitment holds.
 */
public final class Safetensors {
    private static final int LONGEST_HEADER = 4 << 20;

    private Safetensors() {}

    public static byte[] encode(Tensors tensors) {
        List<ByteBuffer> parts = parts(tensors);
        ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(Buffers.size(parts)));
        parts.forEach(bytes::put);
        return bytes.array();
    }

    /** {@link #encode}'s bytes without a copy: the header, then a view of each tensor. */
    public static List<ByteBuffer> parts(Tensors tensors) {
        return Stream.concat(
                        Stream.of(ByteBuffer.wrap(header(tensors))),
                        tensors.byName().values().stream().map(Tensor::data))
                .toList();
    }

    /** The hash of {@link #encode}'s bytes, without making them. */
    public static Sha256 sha256(Tensors tensors) {
        return Buffers.sha256(parts(tensors));
    }

    /**
     * Reads canonical bytes. The tensors are views of them, so no size that a header claims is ever allocated.
     *
     * @throws IllegalArgumentException for any other bytes
     */
    public static Tensors decode(byte[] bytes) {
        return decode(ByteBuffer.wrap(bytes));
    }

    /** The same for a buffer's remaining bytes. Its position stays. */
    public static Tensors decode(ByteBuffer file) {
        ByteBuffer bytes = file.slice().order(ByteOrder.LITTLE_ENDIAN);
        long length = bytes.limit() < Long.BYTES ? -1 : bytes.getLong(0);
        if (length < 0 || length > Math.min(LONGEST_HEADER, bytes.limit() - Long.BYTES)) {
            throw new IllegalArgumentException("the header's length is impossible");
        }
        int dataStart = Long.BYTES + (int) length;
        byte[] header = new byte[dataStart];
        bytes.get(header);
        Map<String, Tensor> byName = new HashMap<>();
        int position = dataStart;
        for (Map.Entry<String, Description> entry :
                parseHeader(header, (int) length).entrySet()) {
            long size = entry.getValue().size();
            if (size < 0 || size > bytes.limit() - position) {
                throw new IllegalArgumentException("a tensor lies outside the file");
            }
            ByteBuffer data = bytes.slice(position, (int) size);
            byName.put(
                    entry.getKey(),
                    new Tensor(entry.getValue().dtype(), entry.getValue().shape(), data));
            position += (int) size;
        }
        Tensors tensors = new Tensors(byName);
        if (position != bytes.limit() || !Arrays.equals(header(tensors), header)) {
            throw new IllegalArgumentException("the file is not in canonical form");
        }
        return tensors;
    }

    /** One tensor in the header. Each is checked as it is read, so a header of junk ends at its first entry. */
    record Description(
            DataType dtype,
            List<Integer> shape,
            @JsonProperty("data_offsets") List<Integer> offsets) {
        Description {
            requireNonNull(dtype, "dtype");
            shape = List.copyOf(shape);
            offsets = List.of(offsets.get(0), offsets.get(1));
        }

        long size() {
            return (long) offsets.get(1) - offsets.get(0);
        }
    }

    private static Map<String, Description> parseHeader(byte[] bytes, int length) {
        try {
            Map<String, Description> header =
                    Json.MAPPER.readValue(bytes, Long.BYTES, length, new TypeReference<>() {});
            if (header == null || header.containsValue(null)) {
                throw new IllegalArgumentException("the header lacks a tensor's description");
            }
            return header;
        } catch (IOException e) {
            throw new IllegalArgumentException("the header is not a list of tensors", e);
        }
    }

    /** The length, then the JSON padded with spaces to a multiple of eight bytes. */
    private static byte[] header(Tensors tensors) {
        ObjectNode header = Json.MAPPER.createObjectNode();
        long offset = 0;
        for (Map.Entry<String, Tensor> entry : tensors.byName().entrySet()) {
            Tensor tensor = entry.getValue();
            ObjectNode description =
                    header.putObject(entry.getKey()).put("dtype", tensor.type().name());
            ArrayNode shape = description.putArray("shape");
            tensor.shape().forEach(shape::add);
            long end = offset + tensor.data().remaining();
            description.putArray("data_offsets").add(offset).add(end);
            offset = end;
        }
        byte[] json = Json.bytes(header);
        int padded = (json.length + 7) / 8 * 8;
        byte[] bytes = new byte[Long.BYTES + padded];
        Arrays.fill(bytes, (byte) ' ');
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putLong(padded).put(json);
        return bytes;
    }
}

package dev.assay.executor.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.executor.DataType;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.executor.memory.Memory;
import dev.assay.executor.memory.Spool;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Messages as bytes: the header's length, the header in JSON, and the tensors that it lists. */
final class WireFormat {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int LONGEST_HEADER = 16 << 20;

    private static final int PART_BYTES = 1 << 20;

    private record Listed(String group, String name, DataType type, List<Integer> shape, int bytes) {}

    private WireFormat() {}

    static void write(Message message, OutputStream out) throws IOException {
        ObjectNode header = JSON.createObjectNode().setAll(message.fields());
        ArrayNode listed = header.putArray("tensors");
        List<Tensor> tensors = new ArrayList<>();
        message.groups()
                .forEach((group, members) -> members.byName().forEach((name, tensor) -> {
                    ObjectNode entry = listed.addObject()
                            .put("group", group)
                            .put("name", name)
                            .put("dtype", tensor.type().name());
                    tensor.shape().forEach(entry.putArray("shape")::add);
                    tensors.add(tensor);
                }));
        byte[] json = JSON.writeValueAsBytes(header);
        new DataOutputStream(out).writeInt(Integer.reverseBytes(json.length));
        out.write(json);
        for (Tensor tensor : tensors) {
            write(tensor.data(), out);
        }
        out.flush();
    }

    /** The child runs the owner's code, so no size that it states is believed beyond what this process can hold. */
    static Message read(InputStream in) throws IOException {
        int length = read(in, Integer.BYTES).getInt();
        if (length < 0 || length > LONGEST_HEADER) {
            throw new ProtocolException("it sent something that is no message");
        }
        ObjectNode header = header(new String(in.readNBytes(length), UTF_8));
        Map<String, Map<String, Tensor>> members = new HashMap<>();
        List<Listed> listed = new ArrayList<>();
        for (JsonNode entry : header.path("tensors")) {
            listed.add(listed(entry));
        }
        ByteBuffer all = read(in, listed.stream().mapToLong(Listed::bytes).sum());
        for (Listed tensor : listed) {
            members.computeIfAbsent(tensor.group, group -> new HashMap<>())
                    .put(tensor.name, new Tensor(tensor.type, tensor.shape, all.slice(all.position(), tensor.bytes)));
            all.position(all.position() + tensor.bytes);
        }
        Map<String, Tensors> groups = new HashMap<>();
        members.forEach((group, tensors) -> groups.put(group, new Tensors(tensors)));
        header.remove("tensors");
        return new Message(header, groups);
    }

    private static ObjectNode header(String json) throws ProtocolException {
        try {
            if (JSON.readTree(json) instanceof ObjectNode header) {
                return header;
            }
            throw new ProtocolException("it sent a header that is no JSON object");
        } catch (JsonProcessingException e) {
            throw new ProtocolException("it sent a header that is not JSON");
        }
    }

    private static Listed listed(JsonNode entry) throws ProtocolException {
        DataType type = Arrays.stream(DataType.values())
                .filter(known -> known.name().equals(entry.path("dtype").asText()))
                .findFirst()
                .orElseThrow(() -> new ProtocolException("it sent a tensor of an unknown type"));
        List<Integer> shape = new ArrayList<>();
        long bytes = type.bytes();
        for (JsonNode size : entry.path("shape")) {
            if (!size.isInt() || size.intValue() < 0) {
                throw new ProtocolException("it sent a tensor with an impossible shape");
            }
            shape.add(size.intValue());
            bytes = Math.min(bytes * size.intValue(), Integer.MAX_VALUE);
        }
        return new Listed(entry.path("group").asText(), entry.path("name").asText(), type, shape, (int) bytes);
    }

    /** A large state goes to a temporary file, and not to the heap. */
    private static ByteBuffer read(InputStream in, long length) throws IOException {
        if (length > Memory.LARGEST) {
            throw new ProtocolException("it sent tensors of over 2 GiB, which no checkpoint can hold");
        }
        if (length <= Memory.LARGEST_ON_HEAP) {
            return ByteBuffer.wrap(readArray(in, (int) length)).order(ByteOrder.LITTLE_ENDIAN);
        }
        try (Spool spool = new Spool()) {
            for (long left = length; left > 0; left -= PART_BYTES) {
                spool.append(readArray(in, (int) Math.min(left, PART_BYTES)));
            }
            return spool.contents();
        }
    }

    private static byte[] readArray(InputStream in, int length) throws IOException {
        byte[] bytes = new byte[length];
        if (in.readNBytes(bytes, 0, length) < length) {
            throw new EOFException();
        }
        return bytes;
    }

    private static void write(ByteBuffer bytes, OutputStream out) throws IOException {
        if (bytes.hasArray()) {
            out.write(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
        } else {
            Channels.newChannel(out).write(bytes);
        }
    }
}

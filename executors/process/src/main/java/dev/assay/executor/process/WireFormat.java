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
        long room = Runtime.getRuntime().maxMemory() / 2;
        for (JsonNode entry : header.path("tensors")) {
            Tensor tensor = tensor(entry, room, in);
            room -= tensor.data().remaining();
            members.computeIfAbsent(entry.path("group").asText(), group -> new HashMap<>())
                    .put(entry.path("name").asText(), tensor);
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

    private static Tensor tensor(JsonNode entry, long room, InputStream in) throws IOException {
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
        if (bytes > Math.min(room, Memory.LARGEST)) {
            throw new ProtocolException(
                    "it sent a tensor of over 2 GB, or more tensors than fit in half of Java's heap");
        }
        return new Tensor(type, shape, read(in, (int) bytes));
    }

    private static ByteBuffer read(InputStream in, int length) throws IOException {
        byte[] bytes = new byte[length];
        if (in.readNBytes(bytes, 0, length) < length) {
            throw new EOFException();
        }
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static void write(ByteBuffer bytes, OutputStream out) throws IOException {
        if (bytes.hasArray()) {
            out.write(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
        } else {
            Channels.newChannel(out).write(bytes);
        }
    }
}

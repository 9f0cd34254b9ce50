package dev.assay.tensor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A safetensors file as any program may have saved it: in any order, with metadata, and with any of PyTorch's usual
 * types. Real numbers become {@code F32}, and whole numbers and booleans {@code I64}.
 */
public record SavedTensors(Tensors tensors, Map<String, String> metadata) {
    private static final int LONGEST_HEADER = 16 << 20;
    private static final String METADATA = "__metadata__";
    private static final String SAVE =
            "Save the weights with safetensors.torch.save_model(model, 'model.safetensors').";

    /** Reads a file, or throws {@link IllegalArgumentException} with what is wrong with it and the way out. */
    public static SavedTensors read(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            if (channel.size() > Integer.MAX_VALUE) {
                throw tooLarge();
            }
            return decode(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size()));
        }
    }

    static SavedTensors decode(ByteBuffer bytes) {
        int size = bytes.remaining();
        long length =
                size <= Long.BYTES ? -1 : bytes.order(ByteOrder.LITTLE_ENDIAN).getLong(0);
        if (length < 2 || length > LONGEST_HEADER || bytes.get(Long.BYTES) != '{') {
            throw new IllegalArgumentException(whatItIs(bytes));
        }
        int start = Long.BYTES + (int) length;
        if (start > size) {
            throw cutShort();
        }
        JsonNode header = header(bytes.slice(Long.BYTES, (int) length));
        ByteBuffer data = bytes.slice(start, size - start);
        Map<String, Tensor> tensors = new HashMap<>();
        Map<String, String> metadata = new HashMap<>();
        header.path(METADATA)
                .properties()
                .forEach(entry -> metadata.put(entry.getKey(), entry.getValue().asText()));
        long claimed = 0;
        for (Map.Entry<String, JsonNode> entry : header.properties()) {
            if (!entry.getKey().equals(METADATA)) {
                ByteBuffer values = values(entry.getKey(), entry.getValue(), data);
                // Tensors that overlap would let a small file claim any amount of memory.
                claimed += values.remaining();
                if (claimed > data.remaining()) {
                    throw damaged(entry.getKey());
                }
                tensors.put(entry.getKey(), tensor(entry.getKey(), entry.getValue(), values));
            }
        }
        return new SavedTensors(new Tensors(tensors), metadata);
    }

    private static JsonNode header(ByteBuffer json) {
        try {
            return Json.parse(Buffers.toArray(json), JsonNode.class);
        } catch (UncheckedIOException e) {
            throw new IllegalArgumentException("its header is damaged. " + SAVE, e);
        }
    }

    private static ByteBuffer values(String name, JsonNode description, ByteBuffer data) {
        List<Integer> offsets = sizes(name, description.path("data_offsets"));
        if (offsets.size() != 2 || offsets.get(0) > offsets.get(1)) {
            throw damaged(name);
        }
        if (offsets.get(1) > data.remaining()) {
            throw cutShort();
        }
        return data.slice(offsets.get(0), offsets.get(1) - offsets.get(0)).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static Tensor tensor(String name, JsonNode description, ByteBuffer values) {
        String saved = description.path("dtype").asText();
        SavedType element = SavedType.named(saved)
                .orElseThrow(() -> new IllegalArgumentException("'" + Text.harmless(name) + "' has the type '"
                        + Text.harmless(saved) + "', which Assay does not read. Convert it with tensor.float()."));
        List<Integer> shape = sizes(name, description.path("shape"));
        long count = 1;
        for (int size : shape) {
            count = Math.min(count * size, Integer.MAX_VALUE + 1L);
        }
        if (count * element.bytes() != values.remaining()) {
            throw damaged(name);
        }
        if (count * element.type().bytes() > Integer.MAX_VALUE - Long.BYTES) {
            throw tooLarge();
        }
        return new Tensor(element.type(), shape, element.convert(values));
    }

    private static List<Integer> sizes(String name, JsonNode list) {
        if (!list.isArray() || !list.valueStream().allMatch(size -> size.isInt() && size.asInt() >= 0)) {
            throw damaged(name);
        }
        return list.valueStream().map(JsonNode::asInt).toList();
    }

    private static String whatItIs(ByteBuffer bytes) {
        String start = StandardCharsets.ISO_8859_1
                .decode(bytes.slice(0, Math.min(bytes.remaining(), 40)))
                .toString();
        if (start.startsWith("PK\3\4") || start.startsWith("\200\2")) {
            return "it looks like a file from torch.save, which holds pickled code that Assay never runs. " + SAVE;
        }
        return start.startsWith("version https://git-lfs")
                ? "it is a Git LFS pointer, and not the weights. Run 'git lfs pull'."
                : "it is not a safetensors file. " + SAVE;
    }

    private static IllegalArgumentException damaged(String name) {
        return new IllegalArgumentException("its description of '" + Text.harmless(name) + "' is damaged. " + SAVE);
    }

    private static IllegalArgumentException cutShort() {
        return new IllegalArgumentException("it is cut short. Copy or download it again.");
    }

    private static IllegalArgumentException tooLarge() {
        return new IllegalArgumentException("it holds over 2 GiB of weights, which is more than Assay trains.");
    }
}

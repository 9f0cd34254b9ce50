package dev.assay.tensor;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Enums;
import dev.assay.crypto.Sha256;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.executor.memory.Memory;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The safetensors format. Assay writes one canonical form: tensors in the order of their names, no gaps and no metadata.
 * Equal tensors therefore have equal bytes, and the hash of those bytes is what a commitment holds.
 */
public final class Safetensors {
    private static final int LONGEST_CANONICAL_HEADER = 4 << 20;
    private static final int LONGEST_HEADER = 16 << 20;
    private static final String SAVE =
            "Save the weights with safetensors.torch.save_model(model, 'model.safetensors').";
    private static final ObjectReader ENTRY = Json.MAPPER
            .reader()
            .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.ACCEPT_FLOAT_AS_INT);

    /** What a file holds. */
    public record Contents(Tensors tensors, Map<String, String> metadata) {}

    /** One tensor in the header. */
    record Description(
            String dtype,
            List<Integer> shape,
            @JsonProperty("data_offsets") List<Integer> offsets) {
        Description {
            requireNonNull(dtype, "dtype");
            if (offsets.size() != 2
                    || offsets.get(0) < 0
                    || offsets.get(0) > offsets.get(1)
                    || shape.stream().anyMatch(size -> size < 0)) {
                throw new IllegalArgumentException("impossible sizes");
            }
        }
    }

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
     * Reads a buffer's remaining bytes, and leaves its position alone. The tensors are views of them, so no size that a header claims is ever allocated.
     *
     * @throws IllegalArgumentException unless they are canonical
     */
    public static Tensors decode(ByteBuffer file) {
        Tensors tensors = parse(file, true).tensors();
        List<ByteBuffer> canonical = parts(tensors);
        if (Buffers.size(canonical) != file.remaining()
                || !canonical.get(0).equals(file.slice().limit(canonical.get(0).remaining()))) {
            throw new IllegalArgumentException("the file is not in canonical form");
        }
        return tensors;
    }

    public static Tensors decode(byte[] bytes) {
        return decode(ByteBuffer.wrap(bytes));
    }

    /**
     * Reads a file as any program may have saved it: in any order, with metadata, and with any of PyTorch's usual types. Real numbers become {@code F32}, and whole numbers and booleans {@code I64}.
     *
     * @throws IllegalArgumentException with what is wrong with it, and the way out
     */
    public static Contents read(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            if (channel.size() > Integer.MAX_VALUE) {
                throw tooLarge();
            }
            return parse(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size()), false);
        }
    }

    /** Checks each entry as it is read, so a header of junk ends at its first. A canonical file's values are not copied. */
    static Contents parse(ByteBuffer file, boolean canonical) {
        ByteBuffer bytes = file.slice().order(ByteOrder.LITTLE_ENDIAN);
        long length = bytes.limit() <= Long.BYTES ? -1 : bytes.getLong(0);
        if (length < 2
                || length > (canonical ? LONGEST_CANONICAL_HEADER : LONGEST_HEADER)
                || bytes.get(Long.BYTES) != '{') {
            throw new IllegalArgumentException(whatItIs(bytes));
        }
        ByteBuffer header = slice(bytes, Long.BYTES, Long.BYTES + (int) length);
        ByteBuffer data = slice(bytes, Long.BYTES + (int) length, bytes.limit());
        Map<String, Tensor> tensors = new HashMap<>();
        Map<String, String> metadata = new HashMap<>();
        long claimed = 0;
        String name = "";
        try (JsonParser json = ENTRY.createParser(Buffers.toArray(header))) {
            json.nextToken();
            while ((name = json.nextFieldName()) != null) {
                json.nextToken();
                if (!canonical && name.equals("__metadata__")) {
                    ENTRY.readValue(json, JsonNode.class)
                            .forEachEntry((key, value) -> metadata.put(key, value.asText()));
                    continue;
                }
                Description entry = ENTRY.readValue(json, Description.class);
                if (entry == null) {
                    throw damaged(name);
                }
                ByteBuffer values = slice(data, entry.offsets.get(0), entry.offsets.get(1));
                // Tensors that overlap would let a small file claim any amount of memory.
                claimed += values.remaining();
                if (claimed > data.remaining()) {
                    throw damaged(name);
                }
                tensors.put(name, tensor(name, entry, values, canonical));
            }
            if (json.nextToken() != null) {
                throw new IOException("more follows the header");
            }
        } catch (JsonMappingException e) {
            throw damaged(String.valueOf(name));
        } catch (IOException e) {
            throw new IllegalArgumentException("its header is damaged. " + SAVE, e);
        }
        return new Contents(new Tensors(tensors), metadata);
    }

    private static Tensor tensor(String name, Description entry, ByteBuffer values, boolean canonical) {
        SavedType saved = Enums.getIfPresent(SavedType.class, entry.dtype).orNull();
        if (saved == null || (canonical && !saved.type().name().equals(entry.dtype))) {
            throw new IllegalArgumentException("'" + Text.harmless(name) + "' has the type '"
                    + Text.harmless(entry.dtype) + "', which Assay does not read. Convert it with tensor.float().");
        }
        long count = 1;
        for (int size : entry.shape) {
            count = Math.min(count * size, Integer.MAX_VALUE + 1L);
        }
        if (count * saved.bytes() != values.remaining()) {
            throw damaged(name);
        }
        if (count * saved.type().bytes() > Memory.LARGEST) {
            throw tooLarge();
        }
        return new Tensor(saved.type(), entry.shape, canonical ? values : saved.convert(values));
    }

    private static ByteBuffer slice(ByteBuffer bytes, int from, int to) {
        if (to > bytes.limit()) {
            throw new IllegalArgumentException("it is cut short. Copy or download it again.");
        }
        return bytes.slice(from, to - from).order(ByteOrder.LITTLE_ENDIAN);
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

    private static IllegalArgumentException tooLarge() {
        return new IllegalArgumentException("it holds over 2 GiB of weights, which is more than Assay trains.");
    }
}

package dev.assay.executor.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WireFormatTest {
    private static final Tensors TENSORS = new Tensors(Map.of(
            "count",
            Tensor.ofLongs(List.of(), -5),
            "weight",
            Tensor.ofFloats(List.of(1, 2), 1, Float.NaN),
            "none",
            Tensor.ofFloats(List.of(0, 3))));

    @Test
    void aMessageComesBackAsItLeft() throws IOException {
        Message back = WireFormat.read(new ByteArrayInputStream(
                bytes(Message.of("state", Map.of("weights", TENSORS)).with("index", 3))));

        assertThat(back.fields().toString()).isEqualTo("{\"type\":\"state\",\"index\":3}");
        assertThat(back.groups()).isEqualTo(Map.of("weights", TENSORS));
    }

    @Test
    void theBytesAreThoseOfTheDocumentedProtocol() throws IOException {
        String header =
                "{\"type\":\"predict\",\"tensors\":[{\"group\":\"batch\",\"name\":\"inputs\",\"dtype\":\"F32\",\"shape\":[1]}]}";

        byte[] sent = bytes(Message.of(
                "predict", Map.of("batch", new Tensors(Map.of("inputs", Tensor.ofFloats(List.of(1), 1))))));

        assertThat(sent).startsWith(framed(header)).endsWith(0, 0, 0x80, 0x3f).hasSize(header.length() + 8);
    }

    @Test
    void aSizeBeyondTheHeapIsRefusedBeforeItIsAllocated() {
        byte[] huge = framed("{\"tensors\":[{\"dtype\":\"I64\",\"shape\":[2000000000,2000000000,2000000000]}]}");

        assertThatThrownBy(() -> WireFormat.read(new ByteArrayInputStream(huge)))
                .isInstanceOf(ProtocolException.class);
    }

    @Test
    void anyBytesGiveAMessageOrAnIoException() throws IOException {
        byte[] good = bytes(Message.of("state", Map.of("weights", TENSORS)));
        Random random = new Random(1);
        int refused = 0;
        for (int trial = 0; trial < 2_000; trial++) {
            byte[] bytes = good.clone();
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            try {
                WireFormat.read(new ByteArrayInputStream(bytes));
            } catch (IOException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(500, 1_999);
    }

    private static byte[] framed(String header) {
        return ByteBuffer.allocate(4 + header.length())
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(header.length())
                .put(header.getBytes(UTF_8))
                .array();
    }

    private static byte[] bytes(Message message) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        WireFormat.write(message, out);
        return out.toByteArray();
    }
}

package dev.assay.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.blob.BlobRef;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OpenDownloadsTest {
    private static final int BYTES = 16 << 20;

    private final OpenDownloads downloads = new OpenDownloads();

    @Test
    void readersShareABlobAndWhatExceedsTheBudgetLiesInAFile() {
        List<ByteBuffer> open = IntStream.range(0, 5)
                .mapToObj(number -> downloads.open(
                        blob(number), () -> ByteBuffer.allocate(BYTES).put(0, (byte) number)))
                .toList();

        assertThat(open).map(ByteBuffer::hasArray).containsExactly(true, true, true, true, false);
        assertThat(open.get(4).get(0)).isEqualTo((byte) 4);
        assertThat(downloads
                        .open(blob(1), () -> {
                            throw new AssertionError("read again");
                        })
                        .array())
                .isSameAs(open.get(1).array());
        downloads.close(blob(0));
        assertThat(downloads.open(blob(5), () -> ByteBuffer.allocate(BYTES)).hasArray())
                .isTrue();
    }

    private static BlobRef blob(int number) {
        Sha256 hash = Sha256.of(new byte[number]);
        return new BlobRef(hash.hex(), BYTES, hash);
    }
}

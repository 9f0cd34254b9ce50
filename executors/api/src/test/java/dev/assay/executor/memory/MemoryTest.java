package dev.assay.executor.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MemoryTest {
    @Test
    void onlySmallBuffersAreOnTheHeap() {
        ByteBuffer large = Memory.allocate(Memory.LARGEST_ON_HEAP + 1L);

        assertThat(Memory.allocate(8).hasArray()).isTrue();
        assertThat(large.isDirect()).isTrue();
        assertThat(large.order()).isEqualTo(ByteOrder.LITTLE_ENDIAN);
        assertThat(large).isEqualTo(ByteBuffer.allocate(Memory.LARGEST_ON_HEAP + 1));
    }

    @Test
    void moreThanOneBufferHoldsIsRefusedWithAWayOut() {
        assertThatThrownBy(() -> Memory.allocate(1L << 31)).hasMessageContainingAll("2 GiB", "smaller model");
    }

    @Test
    void spoolMovesToTheDiskAndKeepsTheOrder() {
        Random random = new Random(1);
        for (int parts : new int[] {0, 2, 6}) {
            ByteBuffer expected = ByteBuffer.allocate(parts * 1_000_000);
            ByteBuffer gathered;
            try (Spool spool = new Spool()) {
                while (expected.hasRemaining()) {
                    byte[] part = new byte[1_000_000];
                    random.nextBytes(part);
                    expected.put(part);
                    spool.append(part);
                }
                gathered = spool.contents();
            }

            assertThat(gathered).isEqualTo(expected.flip());
            assertThat(gathered.isDirect()).isEqualTo(parts == 6);
        }
    }

    @Test
    void spoolOfManyTinyPartsLeavesTheHeapAndKeepsTheirOrder() {
        byte[] all = new byte[5_000];
        new Random(1).nextBytes(all);
        try (Spool spool = new Spool()) {
            for (byte one : all) {
                spool.append(new byte[] {one});
            }

            assertThat(spool.contents().isDirect()).isTrue();
            assertThat(spool.contents()).isEqualTo(ByteBuffer.wrap(all));
        }
    }
}

package dev.assay.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UntrustedBlobTest {
    @ParameterizedTest
    @CsvSource({"0, read", "1, read", "2, unreadable"})
    void oneHiccupOfAWellStoreIsNotHeldAgainstTheHost(int failures, String outcome, @TempDir Path folder) {
        AtomicInteger left = new AtomicInteger(failures);
        Supplier<String> read = () -> {
            if (left.getAndDecrement() > 0) {
                throw new StoreUnavailableException("it timed out", new IOException());
            }
            return "read";
        };

        assertThat(UntrustedBlob.read(new DirectoryStore(folder), read, () -> "unreadable"))
                .isEqualTo(outcome);
    }
}

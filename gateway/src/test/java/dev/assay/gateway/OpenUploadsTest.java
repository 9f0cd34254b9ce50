package dev.assay.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.gateway.wire.GatewayLimits;
import dev.assay.workflow.message.HostName;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OpenUploadsTest {
    private final OpenUploads uploads = new OpenUploads();

    @Test
    void hostKeepsOnlyItsLatestCutUploadsAndTakesNoneFromOthers() {
        cut("other", "theirs");
        IntStream.rangeClosed(0, GatewayLimits.OPEN_TRANSFERS).forEach(number -> cut("hoarder", "blob-" + number));

        assertThat(uploads.received("blob-0")).isZero();
        assertThat(uploads.received("blob-1")).isEqualTo(3);
        assertThat(uploads.received("theirs")).isEqualTo(3);
    }

    private void cut(String host, String name) {
        Object call = new Object();
        uploads.resume(new HostName(host), name, call, 0, () -> {}).use(call, bytes -> {
            bytes.append(new byte[3]);
            return true;
        });
    }
}

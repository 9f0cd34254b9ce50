package dev.assay.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import com.google.protobuf.ByteString;
import dev.assay.workflow.message.HostName;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.common.v1.Payloads;
import io.temporal.api.workflowservice.v1.RecordActivityTaskHeartbeatResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class PresenceRelayTest {
    private static final HostName HOST = new HostName("a");
    private static final Payloads IDLE =
            Payloads.newBuilder().addPayloads(Payload.getDefaultInstance()).build();

    private final FakeTime time = new FakeTime();
    private final List<String> calls = new ArrayList<>();
    private final PresenceRelay relay = new PresenceRelay(
            new TaskQueues(null) {
                @Override
                RecordActivityTaskHeartbeatResponse heartbeat(HostName host, ByteString token, Payloads details) {
                    calls.add("heartbeat");
                    return RecordActivityTaskHeartbeatResponse.getDefaultInstance();
                }

                @Override
                void end(HostName host, ByteString token, String type, String why) {
                    calls.add("end");
                }
            },
            time);

    private static final class FakeTime extends Ticker {
        long seconds;

        @Override
        public long read() {
            return TimeUnit.SECONDS.toNanos(seconds);
        }
    }

    @Test
    void sameWordIsPassedOnOnlyAsOftenAsItsTimeoutNeeds() {
        beatFor(240, 60_000);
        assertThat(calls).hasSize(10);

        calls.clear();
        beatFor(240, 12_000);
        assertThat(calls).as("for a record of the first release").hasSize(30);
    }

    @Test
    void newWordOrNewsOfTheRecordIsPassedOnAtOnce() {
        beatFor(4, 60_000);
        relay.heartbeat(HOST, permit(60_000), null);
        relay.hasNews(HOST);
        relay.heartbeat(HOST, permit(60_000), null);

        assertThat(calls).hasSize(3);
    }

    @Test
    void hostThatFallsSilentIsOfflineLongBeforeTheTimeout() {
        beatFor(12, 60_000);
        relay.dropSilent(Set.of(), host -> {});
        assertThat(relay.hosts()).isOne();

        time.seconds += 9;
        relay.dropSilent(Set.of(HOST), host -> {});
        assertThat(relay.hosts()).as("while it has a call open").isOne();
        relay.dropSilent(Set.of(), host -> {});

        assertThat(calls).containsExactly("heartbeat", "end");
        assertThat(relay.hosts()).isZero();
    }

    private void beatFor(int seconds, long timeoutMillis) {
        for (long until = time.seconds + seconds; time.seconds < until; time.seconds += 4) {
            relay.heartbeat(HOST, permit(timeoutMillis), IDLE);
        }
    }

    private static TaskPermit permit(long timeoutMillis) {
        return new TaskPermit("AA==", true, null, null, 0, 0, 0, timeoutMillis);
    }
}

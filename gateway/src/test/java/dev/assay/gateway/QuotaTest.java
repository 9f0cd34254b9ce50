package dev.assay.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ticker;
import com.google.protobuf.ByteString;
import dev.assay.gateway.wire.GatewayApi;
import dev.assay.gateway.wire.GatewayLimits;
import io.grpc.Context;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QuotaTest {
    private static final ByteString OFFER = ByteString.copyFromUtf8("offer");

    private final AtomicLong nanos = new AtomicLong();
    private final Quota quota = new Quota(new Ticker() {
        @Override
        public long read() {
            return nanos.get();
        }
    });

    @Test
    void callsBeyondTheBurstAreRefusedUntilTimeHasPassed() {
        for (int call = 0; call < GatewayLimits.BURST_OF_CALLS; call++) {
            quota.begin(GatewayApi.FETCH).run();
        }
        assertThatThrownBy(() -> quota.begin(GatewayApi.FETCH))
                .hasMessageContaining("RESOURCE_EXHAUSTED")
                .hasMessageContaining("200 calls a second");

        pass(Duration.ofSeconds(1));
        for (int call = 0; call < GatewayLimits.CALLS_PER_SECOND; call++) {
            quota.begin(GatewayApi.FETCH).run();
        }
        assertThatThrownBy(() -> quota.begin(GatewayApi.FETCH)).hasMessageContaining("200 calls a second");
    }

    @Test
    void datasetsCannotBeChangedWithoutEnd() {
        for (int change = 0; change < GatewayLimits.DATASET_CHANGES_PER_HOUR; change++) {
            quota.changeDatasets();
        }
        assertThatThrownBy(quota::changeDatasets).hasMessageContaining("20 times an hour");

        pass(Duration.ofMinutes(4));
        assertThatCode(quota::changeDatasets).doesNotThrowAnyException();
    }

    @Test
    void openTransfersAreBoundedAndLeaveRoomForHeartbeats() {
        List<Runnable> open = Stream.generate(() -> quota.begin(GatewayApi.UPLOAD))
                .limit(GatewayLimits.OPEN_TRANSFERS)
                .toList();
        assertThatThrownBy(() -> quota.begin(GatewayApi.FETCH)).hasMessageContaining("4 blobs at once");
        quota.begin(WorkflowServiceGrpc.getRecordActivityTaskHeartbeatMethod()).run();

        open.get(0).run();
        assertThatCode(() -> quota.begin(GatewayApi.FETCH)).doesNotThrowAnyException();
    }

    @Test
    void hostThatAnswersPromptlyNeverWaitsForAnOffer() {
        quota.offers().delivered(OFFER);
        assertThat(quota.offers().isDue()).isFalse();

        pass(Duration.ofMillis(900));
        quota.offers().answered(OFFER);
        assertThat(quota.offers().isDue()).isTrue();
    }

    @Test
    void hostThatKeepsSittingOnOffersGetsFewOfThem() {
        int offers = 0;
        for (int second = 0; second < 1_000; second++) {
            if (quota.offers().isDue()) {
                quota.offers().delivered(OFFER);
                offers++;
            }
            pass(Duration.ofSeconds(1));
        }
        assertThat(offers).isBetween(20, 23);
    }

    @Test
    void hostThatIsSlowOnceDoesNotWait() {
        quota.offers().delivered(OFFER);
        pass(Duration.ofSeconds(5));
        quota.offers().answered(OFFER);

        assertThat(quota.offers().isDue()).isTrue();
    }

    @Test
    void secondPollOfAnOfferQueueEndsTheFirst() {
        Context first = quota.offers().poll("a");
        Context other = quota.offers().poll("b");
        Context second = quota.offers().poll("a");

        assertThat(Stream.of(first, other, second).map(Context::isCancelled)).containsExactly(true, false, false);
    }

    @Test
    void hostCannotMakeUpOfferQueuesWithoutEnd() {
        IntStream.range(0, 16)
                .forEach(queue -> quota.offers().poll("queue " + queue).close());

        assertThatThrownBy(() -> quota.offers().poll("one more")).hasMessageContaining("16 offer queues");
    }

    @Test
    void logsAreBoundedByTheDay() {
        IntStream.range(0, 64).forEach(log -> quota.storeLog(GatewayLimits.LOG_BYTES));

        assertThatThrownBy(() -> quota.storeLog(1)).hasMessageContaining("32 MiB of logs a day");
    }

    private void pass(Duration time) {
        nanos.addAndGet(time.toNanos());
    }
}

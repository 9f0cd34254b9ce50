package dev.assay.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.workflow.message.HostName;
import io.temporal.api.workflowservice.v1.PollActivityTaskQueueResponse;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class PollRationsTest {
    private static final HostName HOST = new HostName("a");
    private static final PollActivityTaskQueueResponse NOTHING = PollActivityTaskQueueResponse.getDefaultInstance();

    @AutoClose("shutdownNow")
    private final ExecutorService threads = Executors.newCachedThreadPool();

    private final PollRations rations = new PollRations(() -> 300);
    private final Semaphore begun = new Semaphore(0);
    private final Semaphore mayEnd = new Semaphore(0);

    @Test
    void idleHostOfACrowdRestsAfterAnEmptyPollUntilItIsWoken() throws Exception {
        rations.own(HOST, limit -> NOTHING);
        var unused = threads.submit(() -> rations.own(HOST, this::poll));
        assertThat(begun.tryAcquire(200, TimeUnit.MILLISECONDS)).isFalse();

        rations.wake(HOST);

        begun.acquire();
        mayEnd.release();
    }

    @Test
    void heldHostAlwaysHasOnePollOpenAndNeverTwo() throws Exception {
        rations.setHeld(HOST, true);
        for (int poller = 0; poller < 2; poller++) {
            var unused = threads.submit(() -> rations.own(HOST, this::poll));
        }
        begun.acquire();
        assertThat(begun.tryAcquire(200, TimeUnit.MILLISECONDS)).isFalse();

        mayEnd.release(2);

        begun.acquire();
    }

    @Test
    void hostsTakeTurnsOnAnOfferQueue() throws Exception {
        for (int host = 0; host < 20; host++) {
            var unused = threads.submit(() -> rations.offers("offers", this::poll));
        }
        begun.acquire(16);
        assertThat(begun.tryAcquire(200, TimeUnit.MILLISECONDS)).isFalse();

        mayEnd.release(20);

        begun.acquire(4);
    }

    private PollActivityTaskQueueResponse poll(Duration limit) {
        begun.release();
        mayEnd.acquireUninterruptibly();
        return NOTHING;
    }
}

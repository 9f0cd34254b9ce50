package dev.assay.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.activities.host.DeviceLock;
import dev.assay.activities.host.LeaseSlot;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.message.JobKey;
import io.temporal.worker.tuning.SlotSupplierFuture;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class OfferGateTest {
    private final LeaseSlot slot = new LeaseSlot(DeviceLock.UNSHARED);
    private final OfferGate gate = new OfferGate(slot);

    @AfterEach
    void close() {
        slot.close();
    }

    @Test
    void nextPollWaitsUntilTheLastOfferIsAnswered() {
        assertThat(gate.reserveSlot(null).isDone()).isTrue();
        SlotSupplierFuture next = gate.reserveSlot(null);
        assertThat(next.isDone()).isFalse();
        gate.releaseSlot(null);
        assertThat(next.isDone()).isTrue();
    }

    @Test
    void noPollFollowsAnOfferThatWasTaken() {
        assertThat(gate.reserveSlot(null).isDone()).isTrue();
        SlotSupplierFuture next = gate.reserveSlot(null);
        slot.resume(new Lease(new JobKey("job", "run"), 1, 1_000));
        gate.releaseSlot(null);
        assertThat(next.isDone()).isFalse();
    }

    @Test
    void drainingHostPollsForNoOffer() throws InterruptedException {
        slot.drain(Duration.ZERO);
        assertThat(gate.reserveSlot(null).isDone()).isFalse();
        assertThat(gate.tryReserveSlot(null)).isEmpty();
    }
}

package dev.assay.host;

import dev.assay.activities.host.LeaseSlot;
import io.temporal.worker.tuning.ActivitySlotInfo;
import io.temporal.worker.tuning.SlotMarkUsedContext;
import io.temporal.worker.tuning.SlotPermit;
import io.temporal.worker.tuning.SlotReleaseContext;
import io.temporal.worker.tuning.SlotReserveContext;
import io.temporal.worker.tuning.SlotSupplier;
import io.temporal.worker.tuning.SlotSupplierFuture;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Lets a worker's one poller ask for an offer only when the last is answered and the slot is free. Suspending the
 * worker would not do: its next poll is under way before the offer is answered, and would take one more.
 */
final class OfferGate implements SlotSupplier<ActivitySlotInfo> {
    private final LeaseSlot slot;
    private volatile CompletableFuture<Void> answered = CompletableFuture.completedFuture(null);

    OfferGate(LeaseSlot slot) {
        this.slot = slot;
    }

    @Override
    public SlotSupplierFuture reserveSlot(SlotReserveContext<ActivitySlotInfo> context) {
        CompletableFuture<SlotPermit> permit = answered.thenCompose(done -> slot.whenFree())
                .thenApply(free -> {
                    answered = new CompletableFuture<>();
                    return new SlotPermit();
                });
        return SlotSupplierFuture.fromCompletableFuture(permit, () -> {});
    }

    @Override
    public Optional<SlotPermit> tryReserveSlot(SlotReserveContext<ActivitySlotInfo> context) {
        return Optional.empty();
    }

    @Override
    public void markSlotUsed(SlotMarkUsedContext<ActivitySlotInfo> context) {}

    @Override
    public void releaseSlot(SlotReleaseContext<ActivitySlotInfo> context) {
        answered.complete(null);
    }
}

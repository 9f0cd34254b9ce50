package dev.assay.activities.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.activities.Heartbeat;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.message.JobKey;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LeaseSlotTest {
    private static final JobKey JOB = new JobKey("job", "run-1");
    private static final Lease FIRST = new Lease(JOB, 1, 1000);
    private static final Lease SECOND = new Lease(JOB, 2, 1000);
    private static final Lease OTHER = new Lease(new JobKey("job", "run-2"), 1, 1000);

    // A pulse exists only inside an activity, and the slot calls it only to stop a task that is still running.
    private static final Heartbeat TASK = null;

    private final LeaseSlot slot = new LeaseSlot(DeviceLock.UNSHARED);

    @AfterEach
    void close() {
        slot.close();
    }

    @Test
    void heldSlotTakesNoOtherOfferUntilItIsReleased() {
        assertThat(slot.whenFree()).isCompleted();
        assertThat(slot.accept(FIRST)).isTrue();
        CompletableFuture<Void> free = slot.whenFree();
        assertThat(slot.accept(SECOND)).isFalse();
        assertThat(slot.accept(OTHER)).isFalse();
        assertThat(slot.job()).contains(JOB);
        assertThat(free).isNotDone();

        assertThat(release(FIRST, false)).isTrue();
        assertThat(free).isCompleted();
        assertThat(slot.accept(SECOND)).isTrue();
    }

    @Test
    void waiterThatGivesUpDoesNotDisturbTheOthers() {
        slot.accept(FIRST);
        slot.whenFree().cancel(false);
        assertThat(slot.whenFree()).isNotDone();
    }

    @Test
    void lateReleaseDoesNotEndANewerLease() {
        slot.accept(SECOND);
        assertThat(release(FIRST, false)).isFalse();
        assertThat(slot.job()).contains(JOB);
    }

    @Test
    void anotherJobCanNeitherUseNorFreeTheSlot() {
        slot.accept(FIRST);
        assertThatThrownBy(() -> slot.enter(OTHER, TASK)).hasMessage("its slot is held by another job");
        assertThat(release(OTHER, false)).isTrue();
        assertThat(slot.job()).contains(JOB);
    }

    @Test
    void taskTakesAFreeSlotAsAfterARestartAndKeepsItAfterwards() {
        run(FIRST);
        assertThat(slot.job()).contains(JOB);
        assertThat(slot.whenFree()).isNotDone();
    }

    @Test
    void lateTaskDoesNotBringBackItsOlderLease() {
        slot.accept(SECOND);
        run(FIRST);
        assertThat(release(FIRST, false)).isFalse();
        assertThat(slot.job()).contains(JOB);
    }

    @Test
    void taskThatArrivesAfterItsReleaseIsRefused() {
        release(FIRST, false);
        assertThatThrownBy(() -> slot.enter(FIRST, TASK)).hasMessage("the job has already released this host");
        assertThat(slot.job()).isEmpty();
    }

    @Test
    void hostLeavesAloneTheOffersOfAJobThatRefusedIt() {
        slot.accept(FIRST);
        release(FIRST, true);
        slot.setBanned(false);
        assertThat(slot.accept(SECOND)).isFalse();
        assertThat(slot.accept(OTHER)).isTrue();
    }

    @Test
    void bannedHostTakesNoOfferAndStartsAfreshWhenTheBanIsLifted() {
        release(FIRST, true);
        slot.setBanned(true);
        CompletableFuture<Void> free = slot.whenFree();
        assertThat(free).isNotDone();
        assertThat(slot.accept(OTHER)).isFalse();

        slot.setBanned(false);
        assertThat(free).isCompleted();
        assertThat(slot.accept(SECOND)).isTrue();
    }

    @Test
    void leaseLapsesWhenNoTaskComes() {
        try (LeaseSlot brief = new LeaseSlot(DeviceLock.UNSHARED, Duration.ofMillis(50))) {
            assertThat(brief.accept(FIRST)).isTrue();

            assertThat(brief.whenFree()).succeedsWithin(Duration.ofMinutes(1));
            assertThat(brief.accept(OTHER)).isTrue();
        }
    }

    @Test
    void drainingSlotTakesNoOfferAndStartsNoTask() throws InterruptedException {
        slot.drain(Duration.ZERO);

        assertThat(slot.whenFree()).isNotDone();
        assertThat(slot.accept(FIRST)).isFalse();
        assertThatThrownBy(slot::awaitDevice).hasMessage("it is shutting down");
    }

    private void run(Lease lease) {
        slot.enter(lease, TASK);
        slot.leave(TASK);
    }

    private boolean release(Lease lease, boolean refused) {
        return slot.release(new HostActivities.Release(lease, "done", refused));
    }
}

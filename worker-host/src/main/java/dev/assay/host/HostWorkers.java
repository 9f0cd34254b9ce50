package dev.assay.host;

import dev.assay.activities.host.AvailabilityTasks;
import dev.assay.activities.host.LeaseSlot;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.activity.PayeeActivities;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Queues;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerOptions;
import io.temporal.worker.tuning.CompositeTuner;
import io.temporal.worker.tuning.FixedSizeSlotSupplier;
import java.time.Duration;
import java.util.Set;

/** The queues that a host polls: its own always, and an offer queue for each executor while its slot is free. */
final class HostWorkers {
    // Cancellation and presence both travel with heartbeats, so these are not held back for long.
    private static final Duration HEARTBEAT_THROTTLE = Duration.ofSeconds(1);

    private HostWorkers() {}

    static void register(
            WorkerFactory factory,
            HostName name,
            Set<String> executors,
            AvailabilityTasks availability,
            HostActivities tasks,
            PayeeActivities pay,
            LeaseSlot slot) {
        WorkerOptions own = WorkerOptions.newBuilder()
                .setMaxConcurrentActivityTaskPollers(2)
                .setMaxHeartbeatThrottleInterval(HEARTBEAT_THROTTLE)
                .build();
        factory.newWorker(name.queue(), own).registerActivitiesImplementations(availability, tasks, pay);
        for (String executor : executors) {
            var tuner = new CompositeTuner(
                    new FixedSizeSlotSupplier<>(2),
                    new OfferGate(slot),
                    new FixedSizeSlotSupplier<>(1),
                    new FixedSizeSlotSupplier<>(1));
            WorkerOptions offers = WorkerOptions.newBuilder()
                    .setMaxConcurrentActivityTaskPollers(1)
                    .setWorkerTuner(tuner)
                    .build();
            factory.newWorker(Queues.offers(executor), offers).registerActivitiesImplementations(availability);
        }
    }
}

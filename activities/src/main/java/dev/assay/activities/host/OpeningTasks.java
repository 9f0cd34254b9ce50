package dev.assay.activities.host;

import dev.assay.activities.Heartbeat;
import dev.assay.compute.sketch.Sketch;
import dev.assay.compute.sketch.SketchTable;
import dev.assay.compute.sketch.Sketcher;
import dev.assay.crypto.Identity;
import dev.assay.crypto.PublicIdentity;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.store.Vault;
import dev.assay.tensor.Checkpoints;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.verification.Sketches;
import dev.assay.workflow.work.TaskId;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** What a trainer does with the checkpoints that it has kept. It only reads a disk, so it needs no turn on the device. */
record OpeningTasks(Identity identity, Vault vault, LeaseSlot slot, KeptCheckpoints checkpoints) {
    HostActivities.Sketched sketch(HostActivities.SketchTask task) {
        return underLease(() -> {
            Sketcher sketcher = new Sketcher(task.work(), task.seed());
            List<Sketch> inner = IntStream.range(1, task.work().segments())
                    .mapToObj(boundary -> sketcher.sketch(boundary, checkpoints.load(task.id(), boundary)))
                    .toList();
            Sealed table = vault.seal(SketchTable.encode(inner), task.owner(), Purpose.SKETCHES);
            return new HostActivities.Sketched(
                    Sketches.sign(identity, task.id(), task.seed(), table),
                    seal(task.id(), task.boundaries(), task.owner()));
        });
    }

    HostActivities.Opened open(HostActivities.OpenTask task) {
        return underLease(() -> new HostActivities.Opened(seal(task.id(), task.boundaries(), task.owner())));
    }

    private List<Sealed> seal(TaskId task, List<Integer> boundaries, PublicIdentity owner) {
        return boundaries.stream()
                .map(boundary ->
                        vault.seal(Checkpoints.parts(checkpoints.load(task, boundary)), owner, Purpose.CHECKPOINT))
                .toList();
    }

    private <T> T underLease(Supplier<T> work) {
        slot.opening(+1);
        try {
            return Heartbeat.during(heartbeat -> work.get());
        } finally {
            slot.opening(-1);
        }
    }
}

package dev.assay.activities.host;

import dev.assay.compute.Interrupts;
import dev.assay.compute.model.Engines;
import dev.assay.compute.model.Grant;
import dev.assay.executor.InvalidModelException;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.PackedFolder;
import dev.assay.workflow.host.Presence;
import dev.assay.workflow.message.Text;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a host supplied with the files of its jobs' models. Call it on the device. */
final class FileTasks {
    private static final Logger LOG = LoggerFactory.getLogger(FileTasks.class);

    private final Engines engines;
    private final Vault vault;
    private final Device device;

    FileTasks(Engines engines, Vault vault, Device device) {
        this.engines = engines;
        this.vault = vault;
        this.device = device;
    }

    HostActivities.Provisioned provision(HostActivities.ProvisionTask task) {
        try {
            long bytes = PackedFolder.bytesIn(task.definition());
            long limit = engines.folders().cache().largestBytes();
            if (bytes > limit) {
                throw new IllegalStateException(
                        "its files have " + bytes + " bytes, and --model-cache-size allows " + limit);
            }
            fetch(task.definition(), Grant.open(vault, task.grant()));
            engines.provision(task.executor(), task.definition(), LOG::info);
            return new HostActivities.Provisioned(null);
        } catch (CancellationException e) {
            throw e;
        } catch (IllegalStateException | IllegalArgumentException | InvalidModelException | UncheckedIOException e) {
            Interrupts.throwIfInterrupted();
            LOG.warn("Declining job {}: {}", Text.harmless(task.lease().job().id()), e.getMessage());
            return new HostActivities.Provisioned(Text.harmless(e.getMessage()));
        }
    }

    /** Each task comes through here, since the cache may have been cleared. */
    void fetch(Map<String, Object> definition, Grant grant) {

        double all = (double) PackedFolder.bytesIn(definition);
        AtomicLong fetched = new AtomicLong();
        engines.folders().fetch(definition, grant, vault, bytes -> {
            Interrupts.throwIfInterrupted();
            double done = (double) fetched.addAndGet(bytes) / all;
            device.show(new TaskProgress(Presence.State.DOWNLOADING, "the model's files", done, 0));
        });
    }
}

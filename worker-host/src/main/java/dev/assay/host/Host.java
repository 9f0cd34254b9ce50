package dev.assay.host;

import dev.assay.hosting.Slot;
import dev.assay.registry.HostDirectory;
import dev.assay.workflow.host.HostIdentity;
import io.temporal.worker.WorkerFactory;
import java.io.IOException;
import java.util.concurrent.TimeUnit;

/** A running host. */
public final class Host implements AutoCloseable {
    private final HostIdentity identity;
    private final HostDirectory directory;
    private final WorkerFactory workers;
    private final Slot slot;
    private final HostFolder folder;

    Host(HostIdentity identity, HostDirectory directory, WorkerFactory workers, Slot slot, HostFolder folder) {
        this.identity = identity;
        this.directory = directory;
        this.workers = workers;
        this.slot = slot;
        this.folder = folder;
    }

    /**
     * Enters the owner's records and starts polling. It needs a coordinator, and may be called again if it fails.
     *
     * @throws IOException if the name belongs to a host with other keys
     */
    public void start() throws IOException {
        if (directory
                .standing(identity.name())
                .filter(known -> !known.identity().equals(identity))
                .isPresent()) {
            throw new IOException(
                    "the name " + identity.name() + " belongs to a host with other keys. Choose another --name.");
        }
        directory.connect(identity);
        workers.start();
    }

    /** Whether the owner's side sees this host as online. */
    public boolean isPresent() {
        return directory.presence(identity.name()).isPresent();
    }

    @Override
    public void close() throws IOException {
        workers.shutdownNow();
        workers.awaitTermination(3, TimeUnit.SECONDS);
        slot.close();
        folder.close();
    }
}

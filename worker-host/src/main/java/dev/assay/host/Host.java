package dev.assay.host;

import dev.assay.dataset.InvalidDataException;
import dev.assay.gateway.wire.GatewayLink;
import dev.assay.gateway.wire.Invitation;
import dev.assay.hosting.Reception;
import dev.assay.hosting.Slot;
import dev.assay.site.ResidentData;
import io.grpc.StatusRuntimeException;
import io.temporal.worker.WorkerFactory;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A running host. */
public final class Host implements AutoCloseable {
    // The owner asks for checkpoints as soon as it has inspected the upload, and then releases a host that is leaving.
    private static final Duration LAST_OPENING = Duration.ofSeconds(10);

    private final Entrance entrance;
    private final GatewayLink link;
    private final WorkerFactory workers;
    private final Slot slot;
    private final Reception reception;
    private final Housekeeping housekeeping;
    private final HostFolder folder;

    Host(
            Entrance entrance,
            GatewayLink link,
            WorkerFactory workers,
            Slot slot,
            Reception reception,
            Housekeeping housekeeping,
            HostFolder folder) {
        this.entrance = entrance;
        this.link = link;
        this.workers = workers;
        this.slot = slot;
        this.reception = reception;
        this.housekeeping = housekeeping;
        this.folder = folder;
    }

    /**
     * Joins if it has to, and starts polling.
     *
     * @throws InvalidDataException if one of its datasets cannot be read
     * @throws JoinException if the gateway refuses it
     * @throws StatusRuntimeException if the gateway does not answer; it may then be called again
     */
    public void start(@Nullable Invitation invitation) throws IOException {
        entrance.enter(invitation);
        workers.start();
        housekeeping.start();
    }

    /** Whether the owner's side has heard from this host. */
    public boolean isPresent() {
        return reception.isPresent();
    }

    /** Why the gateway has turned this host away since it started, if it has. */
    public Optional<JoinException> shutOut() {
        return Optional.ofNullable(link.shutOut().getNow(null)).map(JoinException::new);
    }

    /** How long it has been idle or blocked. */
    public Duration unusedFor() {
        return slot.unusedFor();
    }

    /** Adds a line to the log of the job that holds the slot, if one does. That goes to the owner, so private lines stay out. */
    public void log(String line) {
        if (!line.contains(ResidentData.PRIVATE_LOG)) {
            housekeeping.log(line);
        }
    }

    /** Takes no more work, and returns once the task under way is done and its job has let go. */
    public void drain() throws InterruptedException {
        slot.drain(LAST_OPENING);
    }

    @Override
    public synchronized void close() throws IOException {
        // Workers that never started would call the gateway to shut down.
        if (workers.isStarted()) {
            workers.shutdownNow();
            workers.awaitTermination(2, TimeUnit.SECONDS);
        }
        housekeeping.close();
        slot.close();
        link.close();
        folder.close();
    }
}

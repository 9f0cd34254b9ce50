package dev.assay.temporal.gateway;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.message.HostName;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shuts revoked hosts out even if they never call again, and ends calls that are overdue. */
final class Patrol implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Patrol.class);

    private final OpenCalls open;
    private final Members members;
    private final WorkerRelay workers;
    private final ExecutorService threads;
    /** A host that was just turned away has no call left open, but may still have tasks. */
    private final Cache<HostName, Caller> recent =
            CacheBuilder.newBuilder().expireAfterWrite(Duration.ofSeconds(30)).build();

    Patrol(OpenCalls open, Members members, WorkerRelay workers, ExecutorService threads) {
        this.open = open;
        this.members = members;
        this.workers = workers;
        this.threads = threads;
    }

    @Override
    public void run() {
        try {
            open.endOverdue();
            open.callers().forEach(host -> recent.put(host.name(), host));
            List.copyOf(recent.asMap().values()).stream()
                    .filter(this::isRevoked)
                    .forEach(this::shutOut);
        } catch (RuntimeException e) {
            LOG.debug("Cannot look at the hosts' records now", e);
        }
    }

    private void shutOut(Caller host) {
        recent.invalidate(host.name());
        open.endAllOf(host, Members.revoked(host.name()));
        workers.giveUpAll(host.name(), host.quota());
        threads.execute(() -> {
            try {
                workers.turnAway(host.name(), () -> isRevoked(host));
            } catch (StatusRuntimeException e) {
                LOG.debug("The tasks of {} are left to time out", host.name(), e);
            }
        });
    }

    private boolean isRevoked(Caller host) {
        return members.find(host.name(), host.certificate())
                .filter(HostStanding::revoked)
                .isPresent();
    }
}

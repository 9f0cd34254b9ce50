package dev.assay.gateway;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.message.HostName;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shuts revoked hosts out even if they never call again, and ends calls that are overdue. */
final class RevocationWatcher implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(RevocationWatcher.class);

    private final OpenCalls open;
    private final HostStandings standings;
    private final TaskQueues queues;
    private final ExecutorService threads;
    /** A host that was just turned away has no call left open, but may still have tasks. */
    private final Cache<HostName, Caller> recent =
            CacheBuilder.newBuilder().expireAfterWrite(Duration.ofSeconds(30)).build();

    RevocationWatcher(OpenCalls open, HostStandings standings, TaskQueues queues, ExecutorService threads) {
        this.open = open;
        this.standings = standings;
        this.queues = queues;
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
        open.endAllOf(host);
        giveUpAll(host);
        threads.execute(() -> {
            try {
                turnAway(host);
            } catch (StatusRuntimeException e) {
                LOG.debug("The tasks of {} are left to time out", host.name(), e);
            }
        });
    }

    /** Fails the tasks that a revoked host has, so that its jobs need not wait for their timeouts. */
    private void giveUpAll(Caller host) {
        Set<ByteString> running = host.quota().running().asMap().keySet();
        List.copyOf(running).stream().filter(running::remove).forEach(token -> queues.giveUp(host.name(), token));
    }

    /** Fails each task that is sent to a revoked host, for as long as they come. Its jobs may still be holding it. */
    private void turnAway(Caller host) {
        while (isRevoked(host)) {
            ByteString token = queues.take(host.name(), host.name().queue()).getTaskToken();
            if (token.isEmpty()) {
                return;
            }
            queues.giveUp(host.name(), token);
        }
    }

    private boolean isRevoked(Caller host) {
        return standings
                .find(
                        host.name(),
                        host.certificate(),
                        !host.quota().running().asMap().isEmpty())
                .filter(HostStanding::revoked)
                .isPresent();
    }
}

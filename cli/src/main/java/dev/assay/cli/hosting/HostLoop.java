package dev.assay.cli.hosting;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import dev.assay.client.console.Console;
import dev.assay.gateway.wire.Invitation;
import dev.assay.host.Host;
import dev.assay.host.JoinException;
import dev.assay.workflow.message.Text;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A host's time at work: from its first call to the gateway until it is told to leave, or has been idle for too long. */
public final class HostLoop {
    private static final Logger LOG = LoggerFactory.getLogger(HostLoop.class);
    private static final Duration GLANCE = Duration.ofMillis(100);
    private static final Duration RETRY = Duration.ofMillis(200);

    private final Host host;
    private final @Nullable Duration idleTimeout;
    private final CountDownLatch toldToLeave = new CountDownLatch(1);

    public HostLoop(Host host, @Nullable Duration idleTimeout) {
        this.host = host;

        this.idleTimeout = idleTimeout;
        Signals.onTerminate(toldToLeave::countDown);
    }

    /** Waits until the gateway has let the host in and heard from it. Returns false if the host had to leave first. */
    public boolean begin(@Nullable Invitation invitation, HostAndPort gateway)
            throws IOException, InterruptedException {
        boolean said = false;
        while (true) {
            try {
                host.start(invitation);
                break;
            } catch (StatusRuntimeException e) {
                if (!said) {
                    LOG.warn(
                            "The gateway at {} does not answer yet ({}). This host keeps trying.",
                            gateway,
                            Text.harmless(Throwables.getRootCause(e).getMessage()));
                    said = true;
                }
            }
            if (endsWithin(RETRY)) {
                return false;
            }
        }
        while (!host.isPresent()) {
            if (endsWithin(GLANCE)) {
                return false;
            }
        }
        return true;
    }

    /** Returns when the host has drained. */
    public void work() throws IOException, InterruptedException {
        while (!endsWithin(GLANCE)) {
            Console.flash(host.statusLine());
        }
        host.drain();
        LOG.info("This host has stopped");
    }

    private boolean endsWithin(Duration wait) throws JoinException, InterruptedException {
        if (toldToLeave.await(wait.toMillis(), TimeUnit.MILLISECONDS)) {
            LOG.info("Draining: this host finishes its task and takes no other");
            return true;
        }
        Optional<JoinException> refusal = host.shutOut();
        if (refusal.isPresent()) {
            throw refusal.get();
        }
        if (idleTimeout != null && host.unusedFor().compareTo(idleTimeout) >= 0) {
            LOG.info("This host has had no job for {} s, its --idle-timeout", idleTimeout.toSeconds());
            return true;
        }
        return false;
    }
}

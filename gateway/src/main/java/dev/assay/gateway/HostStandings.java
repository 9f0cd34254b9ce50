package dev.assay.gateway;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.assay.activities.registry.HostDirectory;
import dev.assay.crypto.Sha256;
import dev.assay.gateway.wire.Refusal;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.message.HostName;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** The standing of the hosts that call. A busy host's is read again within seconds, and an idle one's on news. */
final class HostStandings {
    private static final Duration FRESH = Duration.ofSeconds(2);
    // Reading a record is a query, and hundreds of hosts would keep the server busy with nothing else.
    private static final Duration FRESH_FOR_EACH_HOST = Duration.ofMillis(100);
    // Within this, the answer to a heartbeat has told of any news.
    private static final Duration NEWS_BY_HEARTBEAT = Duration.ofSeconds(30);
    // Between fresh and stale, one call reads the record again while the others go on.
    private static final int STALE_FACTOR = 3;

    private final LoadingCache<HostName, Entry> standings;

    /** A scrape also reads the records of hosts that are long gone. */
    private final Cache<HostName, Boolean> callers =
            CacheBuilder.newBuilder().expireAfterWrite(Duration.ofMinutes(2)).build();

    private record Entry(Optional<HostStanding> standing, long readNanos, AtomicBoolean rereading) {}

    HostStandings(HostDirectory hosts) {
        this.standings = CacheBuilder.newBuilder()
                .maximumSize(100_000)
                .expireAfterWrite(Duration.ofMinutes(10))
                .build(CacheLoader.from(name -> new Entry(
                        Optional.ofNullable(hosts.file(name).standing()), System.nanoTime(), new AtomicBoolean())));
    }

    /** The standing of the host with this name and certificate, if there is one. */
    Optional<HostStanding> find(HostName name, Sha256 certificate, boolean busy) {
        try {
            Optional<HostStanding> known = busy ? current(name).standing : lastKnown(name);
            if (known.isEmpty()) {
                // It may join at any moment, through another coordinator too.
                forget(name);
            } else {
                callers.put(name, true);
            }
            return known.filter(standing -> standing.enrolment().certificate().equals(certificate));
        } catch (UncheckedExecutionException e) {
            throw Status.UNAVAILABLE
                    .withDescription("the coordinator cannot reach Temporal")
                    .withCause(e)
                    .asRuntimeException();
        }
    }

    Optional<HostStanding> lastKnown(HostName name) {
        return standings.getUnchecked(name).standing;
    }

    HostStanding standing(Caller host, boolean busy) {
        return find(host.name(), host.certificate(), busy).orElseThrow(() -> revoked(host.name()));
    }

    HostIdentity identity(Caller host) {
        return standing(host, true).identity();
    }

    void forget(HostName name) {
        standings.invalidate(name);
    }

    static StatusRuntimeException revoked(HostName name) {
        return Refusal.REVOKED.because("the owner has revoked " + name + ". A new invitation, from 'assay invite "
                + name + "', lets it in again.");
    }

    private Entry current(HostName name) {
        Entry entry = standings.getUnchecked(name);
        long fresh = Math.max(FRESH.toNanos(), FRESH_FOR_EACH_HOST.toNanos() * callers.size());
        if (fresh > NEWS_BY_HEARTBEAT.toNanos()) {
            return entry;
        }
        long age = System.nanoTime() - entry.readNanos;
        if (age > STALE_FACTOR * fresh) {
            standings.asMap().remove(name, entry);
        } else if (age > fresh && !entry.rereading.getAndSet(true)) {
            standings.refresh(name);
        }
        return standings.getUnchecked(name);
    }
}

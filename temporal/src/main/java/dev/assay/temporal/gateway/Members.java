package dev.assay.temporal.gateway;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.assay.crypto.Sha256;
import dev.assay.temporal.wire.Refusal;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.message.HostName;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.Optional;

/** The standing of the hosts that call, at most a few seconds old. */
final class Members {
    private static final Duration FRESH = Duration.ofSeconds(2);
    // Between the two, one call reads the record again while the others go on.
    private static final Duration STALE = Duration.ofSeconds(6);

    private final LoadingCache<HostName, Optional<HostStanding>> standings;

    Members(Roster roster) {
        this.standings = CacheBuilder.newBuilder()
                .maximumSize(100_000)
                .refreshAfterWrite(FRESH)
                .expireAfterWrite(STALE)
                .build(CacheLoader.from(
                        name -> Optional.ofNullable(roster.file(name).standing())));
    }

    /** The standing of the host with this name and certificate, if there is one. */
    Optional<HostStanding> find(HostName name, Sha256 certificate) {
        try {
            Optional<HostStanding> known = standings.getUnchecked(name);
            if (known.isEmpty()) {
                // It may join at any moment, through another coordinator too.
                forget(name);
            }
            return known.filter(standing -> standing.enrolment().certificate().equals(certificate));
        } catch (UncheckedExecutionException e) {
            throw Status.UNAVAILABLE
                    .withDescription("the coordinator cannot reach Temporal")
                    .withCause(e)
                    .asRuntimeException();
        }
    }

    HostIdentity identity(Caller host) {
        return find(host.name(), host.certificate())
                .orElseThrow(() -> revoked(host.name()))
                .identity();
    }

    void forget(HostName name) {
        standings.invalidate(name);
    }

    static StatusRuntimeException revoked(HostName name) {
        return Refusal.REVOKED.because("the owner has revoked " + name + ". A new invitation lets it in again.");
    }
}

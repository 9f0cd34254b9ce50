package dev.assay.gateway;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;
import dev.assay.gateway.wire.GatewayApi;
import dev.assay.gateway.wire.GatewayLimits;
import io.grpc.MethodDescriptor;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;

/** What one host has used of its {@link GatewayLimits}. It is kept in memory, so each coordinator counts for itself. */
final class Quota {
    private final TokenBucket calls;
    private final TokenBucket records;
    private final Semaphore open = new Semaphore(GatewayLimits.OPEN_CALLS);
    private final Semaphore transfers = new Semaphore(GatewayLimits.OPEN_TRANSFERS);
    private final TokenBucket logs;
    private final TokenBucket datasetChanges;
    private final OfferLimiter offers;
    private final Cache<ByteString, Boolean> running = CacheBuilder.newBuilder()
            .maximumSize(64)
            .expireAfterWrite(Duration.ofMinutes(2))
            .build();

    Quota(Ticker clock) {
        this.calls = new TokenBucket(GatewayLimits.CALLS_PER_SECOND, GatewayLimits.BURST_OF_CALLS, clock);
        this.records = new TokenBucket(GatewayLimits.RECORDS_PER_SECOND, GatewayLimits.BURST_OF_RECORDS, clock);
        this.logs =
                new TokenBucket(GatewayLimits.LOG_BYTES_PER_DAY / 86_400.0, GatewayLimits.LOG_BYTES_PER_DAY / 8, clock);
        this.datasetChanges = new TokenBucket(
                GatewayLimits.DATASET_CHANGES_PER_HOUR / 3_600.0, GatewayLimits.DATASET_CHANGES_PER_HOUR, clock);
        this.offers = new OfferLimiter(clock);
    }

    /** Counts a call, or refuses it. The caller runs the result when the call has ended. */
    Runnable begin(MethodDescriptor<?, ?> method) {
        require(calls.take(), "make " + GatewayLimits.CALLS_PER_SECOND + " calls a second");
        if (List.of(
                        GatewayApi.GREET,
                        GatewayApi.ANNOUNCE,
                        GatewayApi.LOG,
                        GatewayApi.PROBE,
                        GatewayApi.BALANCE,
                        GatewayApi.WITHDRAW)
                .contains(method)) {
            require(
                    records.take(),
                    "greet, send its log or ask about credits " + Math.round(60 * GatewayLimits.RECORDS_PER_SECOND)
                            + " times a minute");
        }
        if (isTransfer(method)) {
            require(transfers.tryAcquire(), "move " + GatewayLimits.OPEN_TRANSFERS + " blobs at once");
            return transfers::release;
        }
        require(open.tryAcquire(), "have " + GatewayLimits.OPEN_CALLS + " calls open");
        return open::release;
    }

    static boolean isTransfer(MethodDescriptor<?, ?> method) {
        return List.of(GatewayApi.FETCH, GatewayApi.UPLOAD, GatewayApi.COLLECT).contains(method);
    }

    /** Each version of a log stays in the store, and even an empty one takes a block. */
    void storeLog(int bytes) {
        require(
                logs.take(Math.max(4_096, bytes)),
                "send " + (GatewayLimits.LOG_BYTES_PER_DAY >> 20) + " MiB of logs a day");
    }

    void changeDatasets() {
        require(
                datasetChanges.take(),
                "change its datasets " + GatewayLimits.DATASET_CHANGES_PER_HOUR + " times an hour");
    }

    OfferLimiter offers() {
        return offers;
    }

    /** Temporal's tokens of the tasks that it has lately taken, or sent heartbeats for. */
    Cache<ByteString, Boolean> running() {
        return running;
    }

    private static void require(boolean allowed, String limit) {
        if (!allowed) {
            throw Calls.exhausted("a host may " + limit + ". Slow down.");
        }
    }
}

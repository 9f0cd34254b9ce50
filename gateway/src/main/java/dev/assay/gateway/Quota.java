package dev.assay.gateway;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;
import dev.assay.gateway.wire.Limits;
import dev.assay.gateway.wire.Protocol;
import io.grpc.MethodDescriptor;
import java.util.List;
import java.util.concurrent.Semaphore;

/** What one host has used of its {@link Limits}. It is kept in memory, so each coordinator counts for itself. */
final class Quota {
    private final Allowance calls;
    private final Allowance records;
    private final Semaphore open = new Semaphore(Limits.OPEN_CALLS);
    private final Semaphore transfers = new Semaphore(Limits.OPEN_TRANSFERS);
    private final Allowance logs;
    private final Allowance datasetChanges;
    private final OfferRation offers;
    private final Cache<ByteString, Boolean> running =
            CacheBuilder.newBuilder().maximumSize(64).build();

    Quota(Ticker clock) {
        this.calls = new Allowance(Limits.CALLS_PER_SECOND, Limits.BURST_OF_CALLS, clock);
        this.records = new Allowance(Limits.RECORDS_PER_SECOND, Limits.BURST_OF_RECORDS, clock);
        this.logs = new Allowance(Limits.LOG_BYTES_PER_DAY / 86_400.0, Limits.LOG_BYTES_PER_DAY / 8, clock);
        this.datasetChanges =
                new Allowance(Limits.DATASET_CHANGES_PER_HOUR / 3_600.0, Limits.DATASET_CHANGES_PER_HOUR, clock);
        this.offers = new OfferRation(clock);
    }

    /** Counts a call, or refuses it. The caller runs the result when the call has ended. */
    Runnable begin(MethodDescriptor<?, ?> method) {
        require(calls.take(), "make " + Limits.CALLS_PER_SECOND + " calls a second");
        if (List.of(Protocol.GREET, Protocol.ANNOUNCE, Protocol.LOG, Protocol.BALANCE, Protocol.WITHDRAW)
                .contains(method)) {
            require(
                    records.take(),
                    "greet, send its log or ask about credits " + Math.round(60 * Limits.RECORDS_PER_SECOND)
                            + " times a minute");
        }
        if (isTransfer(method)) {
            require(transfers.tryAcquire(), "move " + Limits.OPEN_TRANSFERS + " blobs at once");
            return transfers::release;
        }
        require(open.tryAcquire(), "have " + Limits.OPEN_CALLS + " calls open");
        return open::release;
    }

    static boolean isTransfer(MethodDescriptor<?, ?> method) {
        return List.of(Protocol.FETCH, Protocol.UPLOAD, Protocol.COLLECT).contains(method);
    }

    /** Each version of a log stays in the store, and even an empty one takes a block. */
    void storeLog(int bytes) {
        require(logs.take(Math.max(4_096, bytes)), "send " + (Limits.LOG_BYTES_PER_DAY >> 20) + " MiB of logs a day");
    }

    void changeDatasets() {
        require(datasetChanges.take(), "change its datasets " + Limits.DATASET_CHANGES_PER_HOUR + " times an hour");
    }

    OfferRation offers() {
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

package dev.assay.gateway;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.executor.memory.Spool;
import dev.assay.gateway.wire.GatewayLimits;
import dev.assay.workflow.message.HostName;
import io.grpc.Status;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The uploads under way, and those that were cut and may be resumed. Only so much of them lies on the heap. */
final class OpenUploads {
    private static final Duration KEPT_AFTER_A_CUT = Duration.ofMinutes(5);

    private final Cache<String, Partial> partials = CacheBuilder.newBuilder()
            .expireAfterAccess(KEPT_AFTER_A_CUT)
            .<String, Partial>removalListener(
                    gone -> requireNonNull(gone.getValue()).close())
            .build();

    /** The bytes so far. The latest call alone may add to them: the gateway may not have noticed the last one's end. */
    static final class Partial {
        private final HostName host;
        private final Spool bytes;
        private volatile long usedNanos = System.nanoTime();
        private @Nullable Object writer;

        private Partial(HostName host, Spool bytes) {
            this.host = host;
            this.bytes = bytes;
        }

        synchronized long size() {
            return bytes.size();
        }

        synchronized <T> T use(Object call, Function<Spool, T> action) {
            if (!call.equals(writer)) {
                throw Status.ABORTED
                        .withDescription("another call has taken this upload over")
                        .asRuntimeException();
            }
            usedNanos = System.nanoTime();
            return action.apply(bytes);
        }

        private synchronized void takeOver(Object call, long offset) {
            if (offset != bytes.size()) {
                throw Status.ABORTED
                        .withDescription("the upload stands elsewhere")
                        .asRuntimeException();
            }
            writer = call;
            usedNanos = System.nanoTime();
        }

        private synchronized void close() {
            writer = null;
            bytes.close();
        }
    }

    /** Goes on with the upload of this name, or begins it after {@code count} has allowed one more. */
    Partial resume(HostName host, String name, Object call, long offset, Runnable count) {
        Partial partial = partials.asMap().computeIfAbsent(name, absent -> {
            count.run();
            return new Partial(
                    host,
                    new Spool(
                            partials.size() < GatewayLimits.TRANSFER_HEAP_BYTES / Spool.LARGEST_ON_HEAP
                                    ? Spool.LARGEST_ON_HEAP
                                    : 0));
        });
        partial.takeOver(call, offset);
        dropOldest(host);
        return partial;
    }

    /** Asking keeps the upload for longer. */
    long received(String name) {
        return Optional.ofNullable(partials.getIfPresent(name))
                .map(Partial::size)
                .orElse(0L);
    }

    void end(String name) {
        partials.invalidate(name);
    }

    void dropAbandoned() {
        partials.cleanUp();
    }

    /** A host keeps no more than it may have open, or it could fill the disk with uploads that it cuts. */
    private void dropOldest(HostName host) {
        Map<Long, String> byUse = new TreeMap<>(Comparator.reverseOrder());
        partials.asMap().forEach((name, partial) -> {
            if (partial.host.equals(host)) {
                byUse.put(partial.usedNanos, name);
            }
        });
        byUse.values().stream().skip(GatewayLimits.OPEN_TRANSFERS).forEach(this::end);
    }
}

package dev.assay.host;

import com.fasterxml.jackson.databind.util.ByteBufferBackedInputStream;
import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.io.CountingInputStream;
import dev.assay.store.DirectAccess;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves blobs between this host and the owner's store itself, with passes from the gateway. */
final class DirectTransfers {
    private static final Logger LOG = LoggerFactory.getLogger(DirectTransfers.class);
    private static final Duration SHUNNED_FOR = Duration.ofMinutes(1);
    private static final int OK = 200;
    private static final int PARTIAL = 206;
    private static final int NOT_FOUND = 404;

    // Only on demand: it has a thread, and loads the trusted certificates.
    private final Supplier<HttpClient> client = Suppliers.memoize(() -> HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(3))
            .build());
    private final Duration longestSilence;
    private volatile long shunnedUntilNanos = System.nanoTime();

    DirectTransfers() {
        this(Duration.ofSeconds(20));
    }

    DirectTransfers(Duration longestSilence) {
        this.longestSilence = longestSilence;
    }

    /** False for a while after the store has failed this host, which then goes through the gateway. */
    boolean isWorthTrying() {
        return System.nanoTime() - shunnedUntilNanos >= 0;
    }

    /** Appends to the buffer what it lacks, or as much as comes. After a cut it takes a new pass, and goes on. */
    void fetch(Supplier<DirectAccess.Pass> passes, ByteBuffer bytes) throws InterruptedException {
        while (bytes.hasRemaining()) {
            int before = bytes.position();
            HttpRequest.Builder request = request(passes.get());
            try (Filling filling = new Filling(bytes)) {
                int status = send(
                        (before == 0 ? request : request.header("Range", "bytes=" + before + "-")).build(),
                        reply -> reply.statusCode() == (before == 0 ? OK : PARTIAL)
                                ? HttpResponse.BodySubscribers.ofByteArrayConsumer(part -> part.ifPresent(filling::put))
                                : HttpResponse.BodySubscribers.discarding(),
                        filling::position);
                if (status != OK && status != PARTIAL && status != NOT_FOUND) {
                    shun("HTTP status " + status);
                }
                return;
            } catch (IOException e) {
                if (bytes.position() == before) {
                    // A blob that is longer than stated is no fault of the store's.
                    if (!(Throwables.getRootCause(e) instanceof BufferOverflowException)) {
                        shun(e.getClass().getSimpleName());
                    }
                    return;
                }
            }
        }
    }

    /** Returns whether the store took the bytes. */
    boolean upload(DirectAccess.Pass pass, ByteBuffer bytes) throws InterruptedException {
        CountingInputStream sent = new CountingInputStream(new ByteBufferBackedInputStream(bytes.duplicate()));
        var body = HttpRequest.BodyPublishers.fromPublisher(
                HttpRequest.BodyPublishers.ofInputStream(() -> sent), bytes.remaining());
        try {
            int status = send(request(pass).PUT(body).build(), HttpResponse.BodyHandlers.discarding(), sent::getCount);
            if (status != OK) {
                shun("HTTP status " + status);
            }
            return status == OK;
        } catch (IOException e) {
            shun(e.getClass().getSimpleName());
            return false;
        }
    }

    /** Returns the status. The JDK's own timeout is for a whole request, and does not cover its answer's body. */
    private int send(HttpRequest request, HttpResponse.BodyHandler<Void> handler, LongSupplier progress)
            throws IOException, InterruptedException {
        Future<HttpResponse<Void>> reply = client.get().sendAsync(request, handler);
        try {
            while (true) {
                long before = progress.getAsLong();
                try {
                    return reply.get(longestSilence.toMillis(), TimeUnit.MILLISECONDS)
                            .statusCode();
                } catch (TimeoutException e) {
                    if (progress.getAsLong() == before) {
                        throw new HttpTimeoutException("the store is silent");
                    }
                }
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        } finally {
            reply.cancel(true);
        }
    }

    /** Keeps a request that was given up from writing to the buffer any more. */
    private static final class Filling implements AutoCloseable {
        private final ByteBuffer bytes;
        private boolean closed;

        Filling(ByteBuffer bytes) {
            this.bytes = bytes;
        }

        synchronized void put(byte[] part) {
            if (!closed) {
                bytes.put(part);
            }
        }

        synchronized long position() {
            return bytes.position();
        }

        @Override
        public synchronized void close() {
            closed = true;
        }
    }

    private static HttpRequest.Builder request(DirectAccess.Pass pass) {
        HttpRequest.Builder request = HttpRequest.newBuilder(pass.url());
        pass.headers().forEach(request::header);
        return request;
    }

    /** An exception's message could quote the URL, which is as good as a key while it lasts. */
    private void shun(String why) {
        LOG.warn("The owner's store does not serve this host ({}), so blobs go through the gateway for now", why);
        shunnedUntilNanos = System.nanoTime() + SHUNNED_FOR.toNanos();
    }
}

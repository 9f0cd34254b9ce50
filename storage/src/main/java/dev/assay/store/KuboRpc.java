package dev.assay.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.assay.crypto.BufferStreams;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.core5.function.Supplier;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.io.SocketConfig;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * Calls to Kubo's RPC API, each with one deadline from connecting to the last byte.
 *
 * <p>Kubo reports an error in mid-stream in an HTTP trailer, and only that tells a broken blob from a node that is
 * shutting down. Apache's client reads trailers; the JDK's does not.
 */
final class KuboRpc {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int LONGEST_DOCUMENT = 64 * 1024;
    private static final int CONNECTIONS = 64;

    /** Shorter than a restart of Kubo, so that no call is sent down a connection to its previous life. */
    private static final TimeValue TRUST_IDLE_CONNECTION = TimeValue.ofMilliseconds(100);

    private final URI address;
    private final CloseableHttpClient client;

    KuboRpc(URI address) {
        if (address.getHost() == null || !List.of("http", "https").contains(String.valueOf(address.getScheme()))) {
            throw new IllegalArgumentException(address + " is no RPC address of Kubo, such as http://127.0.0.1:5001");
        }
        this.address = address;
        // This client uses no proxy unless it is told to.
        this.client = HttpClients.createMinimal(PoolingHttpClientConnectionManagerBuilder.create()
                // Only on demand: loading the trusted certificates would slow the start of every process.
                .setTlsSocketStrategy((socket, target, port, attachment, context) ->
                        DefaultClientTlsStrategy.createDefault().upgrade(socket, target, port, attachment, context))
                .setMaxConnTotal(CONNECTIONS)
                .setMaxConnPerRoute(CONNECTIONS)
                .setDefaultSocketConfig(SocketConfig.custom()
                        .setTcpNoDelay(true)
                        .setSoTimeout(Timeout.DISABLED)
                        .build())
                .setDefaultConnectionConfig(ConnectionConfig.custom()
                        .setValidateAfterInactivity(TRUST_IDLE_CONNECTION)
                        .build())
                .build());
    }

    /**
     * Sends a command with its query, and reads the reply.
     *
     * @throws Refusal if Kubo answers with an error of its own
     * @throws StoreUnavailableException if no whole answer of Kubo's comes in time
     */
    <T> T call(String command, @Nullable HttpEntity body, Duration limit, ReplyReader<T> reader) throws Refusal {
        HttpPost request = new HttpPost(address.resolve("/api/v0/" + command));
        request.setEntity(body);
        CompletableFuture<Boolean> late =
                new CompletableFuture<Boolean>().completeOnTimeout(true, limit.toMillis(), MILLISECONDS);
        var unused = late.thenAccept(expired -> {
            if (expired) {
                request.cancel();
            }
        });
        try (ClassicHttpResponse response = client.executeOpen(HttpHost.create(address), request, null)) {
            try {
                return reader.read(Reply.of(response));
            } finally {
                // Closing would read the rest of an unwanted reply. One that was read through keeps its connection.
                request.cancel();
            }
        } catch (IOException | IllegalStateException e) {
            // The client throws the latter for a request that is cancelled while it waits for a connection.
            throw unavailable(
                    late.isDone() ? "did not answer within " + limit.toSeconds() + " s" : "did not answer: " + e, e);
        } finally {
            late.complete(false);
        }
    }

    StoreUnavailableException unavailable(String problem, @Nullable Throwable cause) {
        return new StoreUnavailableException("Kubo at " + address + " " + problem, cause);
    }

    interface ReplyReader<T> {
        T read(Reply reply) throws IOException, Refusal;
    }

    /** An error in Kubo's own words. */
    static final class Refusal extends Exception {
        private static final long serialVersionUID = 1L;

        Refusal(String reason) {
            super(reason);
        }

        String reason() {
            return String.valueOf(getMessage());
        }
    }

    /** A reply that began well. */
    static final class Reply {
        private final ClassicHttpResponse response;
        private final InputStream body;
        private final @Nullable Supplier<List<? extends Header>> trailers;

        private Reply(ClassicHttpResponse response, HttpEntity entity) throws IOException {
            this.response = response;
            this.trailers = entity.getTrailers();
            this.body = entity.getContent();
        }

        private static Reply of(ClassicHttpResponse response) throws IOException, Refusal {
            HttpEntity entity = response.getEntity();
            if (entity != null && response.getCode() == HttpStatus.SC_OK) {
                return new Reply(response, entity);
            }
            if (entity != null && response.getCode() == HttpStatus.SC_INTERNAL_SERVER_ERROR) {
                JsonNode error = new Reply(response, entity).document();
                if (error.path("Type").asText().equals("error")) {
                    throw new Refusal(error.path("Message").asText());
                }
            }
            throw new IOException("HTTP status " + response.getCode());
        }

        /** How many bytes Kubo means to send, if it says. */
        OptionalLong announcedLength() {
            Header header = response.getFirstHeader("X-Content-Length");
            return header != null && header.getValue().matches("[0-9]{1,18}")
                    ? OptionalLong.of(Long.parseLong(header.getValue()))
                    : OptionalLong.empty();
        }

        /** Reads the body into an empty buffer, and returns its length: one more than the buffer's if it does not fit. */
        int readInto(ByteBuffer bytes) throws IOException, Refusal {
            BufferStreams.fill(bytes, body);
            int length = bytes.position();
            if (!bytes.hasRemaining() && body.read() >= 0) {
                return length + 1;
            }
            requireGoodEnd();
            return length;
        }

        /** Reads a reply of any length to its end, and keeps none of it. */
        long skip() throws IOException, Refusal {
            long length = body.transferTo(OutputStream.nullOutputStream());
            requireGoodEnd();
            return length;
        }

        private void requireGoodEnd() throws Refusal {
            if (trailers != null) {
                for (Header trailer : trailers.get()) {
                    if (trailer.getName().equalsIgnoreCase("X-Stream-Error")) {
                        throw new Refusal(trailer.getValue());
                    }
                }
            }
        }

        JsonNode document() throws IOException, Refusal {
            byte[] bytes = new byte[LONGEST_DOCUMENT];
            int length = readInto(ByteBuffer.wrap(bytes));
            if (length > bytes.length) {
                throw new IOException("a reply of more than " + LONGEST_DOCUMENT + " bytes");
            }
            return JSON.readTree(bytes, 0, length);
        }
    }
}

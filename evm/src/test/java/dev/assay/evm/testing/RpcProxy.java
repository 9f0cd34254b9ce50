package dev.assay.evm.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.assay.workflow.message.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.web3j.crypto.TransactionDecoder;

/** Stands before a chain's endpoint, so that a test can lose, refuse or watch each call. */
public final class RpcProxy implements AutoCloseable {
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final URI chain;

    public volatile Handler handler = (call, forward) -> forward.call();

    /** Returns the reply, or null to cut the connection. */
    public interface Handler {
        Reply handle(JsonNode call, Callable<Reply> forward) throws Exception;
    }

    public record Reply(int status, String body) {
        public static Reply error(int code) {
            return new Reply(
                    200, "{\"jsonrpc\": \"2.0\", \"id\": 1, \"error\": {\"code\": " + code + ", \"message\": \"no\"}}");
        }
    }

    static {
        // The server writes a reply's head and its body apart, and the second would wait 40 ms for an acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    public RpcProxy(URI chain) throws IOException {
        this.chain = chain;
        server.setExecutor(threads);
        server.createContext("/", this::serve);
        server.start();
    }

    /** With a key in it, as a provider's has. */
    public URI url() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/the-providers-key");
    }

    public static boolean sends(JsonNode call) {
        return call.path("method").asText().equals("eth_sendRawTransaction");
    }

    /** What a transaction asks of its contract, whatever its nonce and its price. */
    public static String data(JsonNode call) {
        return TransactionDecoder.decode(call.at("/params/0").asText()).getData();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] body = exchange.getRequestBody().readAllBytes();
            Reply reply = handler.handle(Json.MAPPER.readTree(body), () -> forward(body));
            if (reply != null) {
                exchange.sendResponseHeaders(reply.status, 0);
                exchange.getResponseBody().write(reply.body.getBytes(UTF_8));
            }
        } catch (Exception e) {
            throw new IOException(e);
        }
    }

    private Reply forward(byte[] body) throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(
                HttpRequest.newBuilder(chain)
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        return new Reply(response.statusCode(), response.body());
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}

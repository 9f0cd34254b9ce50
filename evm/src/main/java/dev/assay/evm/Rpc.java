package dev.assay.evm;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.workflow.chain.ChainException;
import dev.assay.workflow.message.Json;
import java.io.IOException;
import java.math.BigInteger;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;
import org.web3j.utils.Numeric;

/** A JSON-RPC endpoint. It is asked again while it is away or limits its rate, and no message names its URL. */
public final class Rpc {
    private static final int TRIES = 6;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration TO_ANSWER = Duration.ofSeconds(20);
    private static final int TOO_MANY_REQUESTS = 429;
    private static final int EXECUTION_REVERTED = 3;

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TO_ANSWER)
            .build();
    private final URI endpoint;

    /** The result of a call, or else the error that the endpoint gave. */
    record Answer(JsonNode result, JsonNode error) {
        boolean isError() {
            return result.isMissingNode();
        }

        boolean isRevert() {
            return error.path("code").asInt() == EXECUTION_REVERTED;
        }
    }

    public Rpc(URI endpoint) {
        this.endpoint = endpoint;
    }

    public JsonNode call(String method, Object... parameters) {
        return askUntil(answer -> !answer.isError(), method, parameters).result;
    }

    public BigInteger number(String method, Object... parameters) {
        return quantity(call(method, parameters));
    }

    /** Endpoints have no one code for a limit on rates, so any error that the caller cannot use is waited out. */
    Answer askUntil(Predicate<Answer> usable, String method, Object... parameters) {
        String trouble = "";
        for (int tried = 0; tried < TRIES; tried++) {
            pause(FIRST_PAUSE.multipliedBy((1L << tried) / 2));
            try {
                Answer answer = post(method, parameters);
                if (usable.test(answer)) {
                    return answer;
                }
                trouble = "refuses " + method + " with code "
                        + answer.error.path("code").asInt();
            } catch (IOException e) {
                trouble = "does not answer";
            }
        }
        throw ChainException.unavailable("the chain's RPC endpoint " + trouble + ". Check " + ChainSettings.RPC + ".");
    }

    private Answer post(String method, Object... parameters) throws IOException {
        byte[] body = Json.bytes(Map.of("jsonrpc", "2.0", "id", 1, "method", method, "params", parameters));
        HttpRequest request = HttpRequest.newBuilder(endpoint)
                .timeout(TO_ANSWER)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build();
        try {
            HttpResponse<byte[]> response = http.send(request, HttpResponse.BodyHandlers.ofByteArray());
            if (response.statusCode() == TOO_MANY_REQUESTS) {
                throw new IOException("too many requests");
            }
            JsonNode reply = Json.MAPPER.readTree(response.body());
            return new Answer(reply.path("result"), reply.path("error"));
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    static BigInteger quantity(JsonNode hex) {
        if (!hex.asText().matches("0x[0-9a-fA-F]{1,64}")) {
            throw ChainException.unavailable("the chain's RPC endpoint gives no number where one is due.");
        }
        return Numeric.toBigInt(hex.asText());
    }

    static String hex(long number) {
        return "0x" + Long.toHexString(number);
    }

    static void pause(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    static ChainException interrupted() {
        Thread.currentThread().interrupt();
        return ChainException.unavailable("the wait for the chain was interrupted.");
    }
}

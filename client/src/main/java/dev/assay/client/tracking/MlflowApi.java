package dev.assay.client.tracking;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import com.google.common.net.UrlEscapers;
import dev.assay.workflow.message.Json;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.function.Supplier;

/** Calls an MLflow server. MLflow's own Java client has no timeouts, and starts a Python to upload a file. */
final class MlflowApi {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final long SLOWEST_BYTES_PER_SECOND = 1 << 20;

    private final String server;
    private final Map<String, String> environment;
    private final Supplier<HttpClient> http = Suppliers.memoize(() -> HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(PATIENCE)
            .build());

    private volatile boolean answers;

    /** An answer that is an error. */
    static final class Refusal extends IOException {
        private static final long serialVersionUID = 1L;

        final int status;

        Refusal(int status, String said) {
            super("it answers " + status + ": " + said);
            this.status = status;
        }
    }

    MlflowApi(String server, Map<String, String> environment) {
        this.server = server.replaceAll("/+$", "");
        this.environment = environment;
    }

    boolean answers() {
        return answers;
    }

    JsonNode get(String method, String key, String value) throws IOException {
        return send(request("mlflow/" + method + "?" + key + "=" + URLEncoder.encode(value, UTF_8), PATIENCE));
    }

    JsonNode post(String method, Map<String, ?> body) throws IOException {
        return send(request("mlflow/" + method, PATIENCE)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body))));
    }

    /** The folder is the path of a run's {@code artifact_uri}, as it stands there. */
    void upload(String folder, Path file) throws IOException {
        String name = UrlEscapers.urlPathSegmentEscaper().escape(String.valueOf(file.getFileName()));
        send(request(
                        "mlflow-artifacts/artifacts" + folder + "/" + name,
                        PATIENCE.plusSeconds(Files.size(file) / SLOWEST_BYTES_PER_SECOND))
                .PUT(HttpRequest.BodyPublishers.ofFile(file)));
    }

    private HttpRequest.Builder request(String path, Duration patience) throws IOException {
        if (!server.matches("(?i)https?://[^@]+")) {
            throw new IOException(
                    "MLFLOW_TRACKING_URI has to be a server's http or https address, without a password in it");
        }
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(server + "/api/2.0/" + path)).timeout(patience);
        String user = environment.get("MLFLOW_TRACKING_USERNAME");
        String password = environment.get("MLFLOW_TRACKING_PASSWORD");
        String token = environment.get("MLFLOW_TRACKING_TOKEN");
        try {
            if (user != null && password != null) {
                return request.header(
                        "Authorization",
                        "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8)));
            }
            return token == null ? request : request.header("Authorization", "Bearer " + token.strip());
        } catch (IllegalArgumentException quotesTheToken) {
            throw new IOException("MLFLOW_TRACKING_TOKEN holds a character that no header may");
        }
    }

    private JsonNode send(HttpRequest.Builder request) throws IOException {
        try {
            HttpResponse<String> answer = http.get().send(request.build(), HttpResponse.BodyHandlers.ofString());
            answers = true;
            if (answer.statusCode() != HttpURLConnection.HTTP_OK) {
                throw new Refusal(answer.statusCode(), answer.body());
            }
            return Json.MAPPER.readTree(answer.body());
        } catch (Refusal e) {
            throw e;
        } catch (IOException e) {
            answers = false;
            throw e;
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
    }
}

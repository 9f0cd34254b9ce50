package dev.assay.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.bench.SeaweedServer;
import dev.assay.compute.model.Engines;
import dev.assay.crypto.Sha256;
import dev.assay.e2e.cluster.TestCluster;
import dev.assay.executor.Numerics;
import dev.assay.temporal.testing.RealPrograms;
import dev.assay.workflow.Events;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.RoundStatus;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class S3StoreIT extends BlobStoreContract {
    @TempDir
    static Path folder;

    private static SeaweedServer server;

    @BeforeAll
    static void start() throws Exception {
        var unusedUnlessMissing = RealPrograms.of(SeaweedServer.PROGRAM);
        server = new SeaweedServer(folder.resolve("s3"), program -> program);
        server.start();
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
        }
    }

    @Override
    S3Store open() {
        return new S3Store(SeaweedServer.BUCKET + "/some/prefix", server.environment());
    }

    @Override
    String absentId() {
        return "a".repeat(64);
    }

    @Test
    void passToReadOpensItsOwnBlobAndNoOther() throws Exception {
        S3Store store = open();
        BlobRef own = store.put(new byte[] {1});
        BlobRef other = store.put(new byte[] {2});
        URI url = store.toRead(own).url();

        assertThat(url.getQuery()).contains("X-Amz-Expires=60");
        assertThat(send(HttpRequest.newBuilder(url))).isEqualTo(200);
        assertThat(send(HttpRequest.newBuilder(URI.create(url.toString().replace(own.id(), other.id())))))
                .isEqualTo(403);
        assertThat(send(HttpRequest.newBuilder(url).DELETE())).isEqualTo(403);
    }

    @Test
    void passToWriteTakesTheStatedBytesOnce() throws Exception {
        S3Store store = open();
        byte[] bytes = randomBytes(1_000);
        DirectAccess.Pass pass = store.toWrite(bytes.length, Sha256.of(bytes));

        assertThat(put(pass, new byte[2_000])).as("more").isGreaterThanOrEqualTo(400);
        assertThat(put(pass, bytes)).isEqualTo(200);
        assertThat(put(pass, new byte[1_000])).as("again").isGreaterThanOrEqualTo(400);
        assertThat(store.get(pass.blob())).isEqualTo(bytes);
    }

    @Test
    void missingBucketOrWrongKeyIsAnOutageAndSaysNothingOfABlob() {
        BlobRef blob = open().put(new byte[] {3});
        Map<String, String> wrong = new HashMap<>(server.environment());
        wrong.put("AWS_SECRET_ACCESS_KEY", "wrong");

        for (BlobStore store :
                List.of(new S3Store("s3://absent", server.environment()), new S3Store(SeaweedServer.BUCKET, wrong))) {
            assertThatThrownBy(() -> store.read(blob)).isInstanceOf(StoreUnavailableException.class);
            assertThatThrownBy(() -> store.has(blob)).isInstanceOf(StoreUnavailableException.class);
        }
    }

    @Test
    void hostsReachTheStoreThemselvesAndTheOwnerMovesTheUpdatesAndOneModel() throws Exception {
        try (TestCluster cluster =
                new TestCluster(folder.resolve("cluster"), Engines.installed(Numerics.DEFAULT), open())) {
            cluster.honest("a", "b");

            JobStatus result = cluster.runClean(
                    "{'hosts': {'min': 2}, 'shards': 4, 'model': {'layers': [{'linear': 4000}, 'relu', {'linear': 10}]}, 'training': {'stepsPerRound': 10, 'optimizer': {'learningRate': 0.002}}}");

            RoundStatus round = result.rounds().get(1);
            long least = round.updateBytes() + result.stored().weights().blob().size();
            assertThat(Events.of(result).all(Event.ReplayedInFull.class)).isEmpty();
            assertThat(round.ownerBytes()).isBetween(least, least * 11 / 10);
            assertThat(round.totalBytes()).isGreaterThan(3 * least);
        }
    }

    private static int put(DirectAccess.Pass pass, byte[] bytes) throws Exception {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(pass.url()).PUT(HttpRequest.BodyPublishers.ofByteArray(bytes));
        pass.headers().forEach(request::header);
        return send(request);
    }

    private static int send(HttpRequest.Builder request) throws Exception {
        return HttpClient.newHttpClient()
                .send(request.version(HttpClient.Version.HTTP_1_1).build(), HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }
}

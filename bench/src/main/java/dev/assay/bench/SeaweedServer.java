package dev.assay.bench;

import static java.util.Objects.requireNonNull;

import dev.assay.temporal.local.Ports;
import dev.assay.temporal.local.Programs;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A real S3 server on loopback, with one bucket and one account. */
public final class SeaweedServer implements Closeable {
    public static final Programs.CondaPackage PROGRAM = new Programs.CondaPackage("seaweedfs", "4.18", "weed");
    public static final String BUCKET = "s3://assay";

    private static final Duration START_LIMIT = Duration.ofMinutes(2);

    private final Path folder;
    private final Path program;
    private final UnaryOperator<ProcessBuilder> place;
    private final String secret = UUID.randomUUID().toString();
    private final Map<String, Integer> ports = new LinkedHashMap<>();
    private @Nullable Process server;

    /** Installs the program unless it is there, and does not start it yet. */
    public SeaweedServer(Path folder, UnaryOperator<ProcessBuilder> place) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.place = place;
        this.program = new Programs(System.getenv(), System.err::println)
                .find(PROGRAM)
                .orElseThrow(
                        () -> new IOException("there is no `weed`, and no micromamba, mamba or conda to install it"));
        for (String part : List.of("master", "volume", "filer", "s3")) {
            ports.put(part + ".port", Ports.preferred(0));
            ports.put(part + ".port.grpc", Ports.preferred(0));
        }
        Files.writeString(folder.resolve("s3.json"), """
        {"identities": [{"name": "owner", "actions": ["Admin", "Read", "Write", "List"],
          "credentials": [{"accessKey": "owner", "secretKey": "%s"}]}]}""".formatted(secret));
    }

    /** The variables by which Assay finds it. */
    public Map<String, String> environment() {
        return Map.of(
                "AWS_ENDPOINT_URL",
                "http://127.0.0.1:" + port(),
                "AWS_ACCESS_KEY_ID",
                "owner",
                "AWS_SECRET_ACCESS_KEY",
                secret);
    }

    public int port() {
        return requireNonNull(ports.get("s3.port"));
    }

    long pid() {
        return requireNonNull(server).pid();
    }

    /** Starts it unless it runs, and returns once the bucket takes an object. */
    public void start() throws IOException, InterruptedException {
        if (server != null && server.isAlive()) {
            return;
        }
        List<String> command = new ArrayList<>(List.of(
                program.toString(),
                "-logtostderr",
                "server",
                "-s3",
                "-dir=.",
                "-s3.config=s3.json",
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-s3.port.iceberg=0",
                "-master.telemetry=false",
                "-master.peers=none",
                "-master.volumeSizeLimitMB=1024",
                "-volume.max=100",
                "-filer.localSocket=filer.sock",
                "-s3.localSocket=s3.sock"));
        ports.forEach((name, port) -> command.add("-" + name + "=" + port));
        server = place.apply(new ProcessBuilder(command))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        folder.resolve("weed.log").toFile()))
                .start();
        long deadline = System.nanoTime() + START_LIMIT.toNanos();
        while (!Set.of("200", "409").contains(put("")) || !put("/probe").equals("200")) {
            if (!server.isAlive() || System.nanoTime() - deadline > 0) {
                throw new IOException("SeaweedFS does not start:\n" + Files.readString(folder.resolve("weed.log")));
            }
            Thread.sleep(200);
        }
    }

    @Override
    public void close() {
        if (server != null) {
            server.destroyForcibly().onExit().join();
        }
    }

    /** By a program, which can run where the server does. */
    private String put(String key) throws IOException, InterruptedException {
        return Command.run(place.apply(new ProcessBuilder(
                        "curl",
                        "--silent",
                        "--noproxy",
                        "*",
                        "--max-time",
                        "10",
                        "--output",
                        "/dev/null",
                        "--write-out",
                        "%{http_code}",
                        "--aws-sigv4",
                        "aws:amz:us-east-1:s3",
                        "--user",
                        "owner:" + secret,
                        "--header",
                        "x-amz-content-sha256: UNSIGNED-PAYLOAD",
                        "--request",
                        "PUT",
                        "--data-binary",
                        key,
                        "http://127.0.0.1:" + port() + "/assay" + key)))
                .out();
    }
}

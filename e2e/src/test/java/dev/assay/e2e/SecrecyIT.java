package dev.assay.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.audit.Bundle;
import dev.assay.audit.BundleFile;
import dev.assay.bench.ScratchHome;
import dev.assay.client.home.ClusterState;
import dev.assay.client.home.Home;
import dev.assay.dataset.Manifest;
import dev.assay.store.BlobStore;
import dev.assay.store.KuboStore;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.status.JobStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Looks for a job's secrets in every file of Kubo and of Temporal, and in every payload of the job's history. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class SecrecyIT {
    // The store and SQLite both cut data into pages, so a long secret is looked for in short pieces.
    private static final int PIECE_BYTES = 24;

    @Test
    void storeAndHistoryHoldNoRowWeightOrKey() throws Exception {
        try (RealCluster cluster = new RealCluster()) {
            ScratchHome assay = cluster.assay;
            cluster.up("--hosts", 2);
            JsonNode json = assay.run("run", cluster.job(RealCluster.JOB), "--out", "out", "--json")
                    .json();
            JobStatus result = Json.MAPPER.convertValue(json, JobStatus.class);
            Home home = new Home(assay.home());
            BlobStore kubo = new KuboStore(URI.create(
                    "http://127.0.0.1:" + ClusterState.read(home).orElseThrow().ipfsPort()));
            Vault owner = new Vault(kubo, home.owner());

            Map<String, byte[]> secrets = secrets(assay, owner, result);
            Map<String, byte[]> places = new TreeMap<>();
            places.put("the payloads", payloads(BundleFile.read(assay.folder().resolve("out/audit.zip"))));
            places.putAll(files(assay.home()));
            assertThat(secrets).hasSizeGreaterThan(100);
            assertThat(find(secrets, places)).isEmpty();

            // The search does see into all three: it finds a plain blob, and a hash that the history is known to hold.
            kubo.put(secrets.get("weights 1"));
            assertThat(find(secrets, files(assay.home())))
                    .singleElement()
                    .asString()
                    .startsWith("weights 1 in ipfs/");
            assertThat(find(
                            Map.of(
                                    "hash",
                                    HexFormat.of()
                                            .parseHex(result.weightsSha256().hex())),
                            places))
                    .contains("hash in the payloads")
                    .anyMatch(found -> found.startsWith("hash in temporal/"));
        }
    }

    private static Map<String, byte[]> secrets(ScratchHome assay, Vault owner, JobStatus result) throws IOException {
        Map<String, byte[]> secrets = new TreeMap<>();
        List<Manifest.Entry> chunks =
                Manifest.open(owner, result.stored().dataset()).entries().toList();
        for (int index = 0; index < chunks.size(); index++) {
            secrets.put("rows " + index, piece(owner.get(chunks.get(index).chunk()), 90));
            secrets.put(
                    "chunk key " + index,
                    HexFormat.of().parseHex(chunks.get(index).chunk().key()));
        }
        byte[] model = Files.readAllBytes(assay.folder().resolve("out/model.safetensors"));
        for (int index = 1; index < 10; index++) {
            secrets.put("weights " + index, piece(model, index * model.length / 10));
        }
        secrets.put(
                "weights key",
                HexFormat.of()
                        .parseHex(owner.unlock(result.stored().weights(), Purpose.WEIGHTS)
                                .key()));
        secrets.put(
                "a line of the table",
                Files.readAllLines(assay.folder().resolve("digits.csv")).get(1).getBytes(UTF_8));
        for (String file : List.of("owner.key", "hosts/host-1/host.key", "hosts/host-2/host.key")) {
            assertThat(PosixFilePermissions.toString(
                            Files.getPosixFilePermissions(assay.home().resolve(file))))
                    .isEqualTo("rw-------");
            Pattern.compile("[0-9a-f]{64}")
                    .matcher(Files.readString(assay.home().resolve(file)))
                    .results()
                    .forEach(key ->
                            secrets.put(file + " " + key.start(), HexFormat.of().parseHex(key.group())));
        }
        return secrets;
    }

    private static byte[] piece(byte[] bytes, int from) {
        return Arrays.copyOfRange(bytes, from, from + PIECE_BYTES);
    }

    private static byte[] payloads(Bundle bundle) {
        var all = new ByteArrayOutputStream();
        bundle.histories().forEach(history -> all.writeBytes(history.toByteArray()));
        return all.toByteArray();
    }

    private static Map<String, byte[]> files(Path home) throws IOException {
        Map<String, byte[]> files = new TreeMap<>();
        for (String folder : List.of("ipfs", "temporal", "logs")) {
            try (Stream<Path> all = Files.walk(home.resolve(folder))) {
                for (Path file : all.filter(Files::isRegularFile).toList()) {
                    files.put(home.relativize(file).toString(), Files.readAllBytes(file));
                }
            }
        }
        return files;
    }

    private static List<String> find(Map<String, byte[]> secrets, Map<String, byte[]> places) {
        List<String> found = new ArrayList<>();
        places.forEach((place, bytes) -> {
            String text = new String(bytes, StandardCharsets.ISO_8859_1);
            secrets.forEach((name, secret) -> {
                if (spellings(secret).anyMatch(text::contains)) {
                    found.add(name + " in " + place);
                }
            });
        });
        return found;
    }

    /** The bytes raw, in hexadecimal, and in Base64 at each of its three alignments. */
    private static Stream<String> spellings(byte[] secret) {
        return Stream.concat(
                Stream.of(
                        new String(secret, StandardCharsets.ISO_8859_1),
                        HexFormat.of().formatHex(secret)),
                IntStream.range(0, 3)
                        .mapToObj(skipped -> Base64.getEncoder()
                                .encodeToString(Arrays.copyOfRange(secret, skipped, skipped + PIECE_BYTES - 3))));
    }
}

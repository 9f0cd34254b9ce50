package dev.assay.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The fixed keys, signature and ciphertexts were made with Python's {@code cryptography}, not with this code. */
class KeyFileTest {
    private static final String SIGNING_SECRET = "01".repeat(32);
    private static final String WRAPPING_SECRET = "02".repeat(32);
    private static final String VERSION_1 =
            "assay-identity 1\ned25519 " + SIGNING_SECRET + "\nx25519 " + WRAPPING_SECRET + "\n";

    @TempDir
    Path folder;

    @Test
    void newFileIsPrivateAndLoadsAsTheSameIdentity() throws IOException {
        Path file = folder.resolve("not/yet/there/key");
        Identity made = KeyFile.loadOrCreate(file);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(KeyFile.loadOrCreate(file).publicIdentity()).isEqualTo(made.publicIdentity());
        assertThat(KeyFile.loadOrCreate(folder.resolve("other")).publicIdentity())
                .isNotEqualTo(made.publicIdentity());
    }

    @Test
    void loadingMakesNoFile() {
        assertThatThrownBy(() -> KeyFile.load(folder.resolve("key"))).isInstanceOf(IOException.class);
        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"rw-r-----", "rw--w----", "rw----r--", "rw-----w-"})
    void fileOpenToOthersIsRefusedWithTheWayOut(String mode) throws IOException {
        Path file = Files.setPosixFilePermissions(write(VERSION_1), PosixFilePermissions.fromString(mode));
        assertThatThrownBy(() -> KeyFile.loadOrCreate(file))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("chmod 600 " + file);
    }

    @Test
    void damagedFileIsRefusedAndLeftUntouched() throws IOException {
        List<String> damaged = new ArrayList<>(List.of(
                VERSION_1.replace("identity 1", "identity 2"),
                VERSION_1.replace("0202\n", "02zz\n"),
                VERSION_1 + VERSION_1));
        IntStream.range(0, VERSION_1.length() - 1).forEach(length -> damaged.add(VERSION_1.substring(0, length)));
        for (String text : damaged) {
            Path file = write(text);
            assertThatThrownBy(() -> KeyFile.loadOrCreate(file))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining(file + " is not a key file")
                    .hasMessageNotContaining(SIGNING_SECRET);
            assertThat(Files.readString(file)).isEqualTo(text);
        }
    }

    @Test
    void racingCreatorsAgreeAndLeaveOneFile() throws Exception {
        int racers = 6;
        ExecutorService threads = Executors.newFixedThreadPool(racers);
        try {
            for (int race = 0; race < 10; race++) {
                Path file = folder.resolve(race + "/key");
                CyclicBarrier start = new CyclicBarrier(racers);
                Callable<PublicIdentity> racer = () -> {
                    start.await();
                    return KeyFile.loadOrCreate(file).publicIdentity();
                };
                for (Future<PublicIdentity> result : threads.invokeAll(Collections.nCopies(racers, racer))) {
                    assertThat(result.get()).isEqualTo(KeyFile.load(file).publicIdentity());
                }
                try (Stream<Path> files = Files.list(file.getParent())) {
                    assertThat(files).containsExactly(file);
                }
            }
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void versionOneFileKeepsItsPublicKeysAndSignatures() throws IOException {
        Identity identity = KeyFile.load(write(VERSION_1));
        assertThat(identity.publicIdentity())
                .isEqualTo(new PublicIdentity(
                        "8a88e3dd7409f195fd52db2d3cba5d72ca6709bf1d94121bf3748801b40f6f5c",
                        "ce8d3ad1ccb633ec7b70c17814a5c76ecd029685050d344745ba05870e587d59"));
        assertThat(identity.publicIdentity().fingerprint().hex())
                .isEqualTo("dfea28a47fbda538c14fd61af3202ed07f1023c3eaf186aa6225abf49c8ba4c7");
        assertThat(identity.sign(Statement.of("assay/test/1").text("round").number(7))
                        .hex())
                .isEqualTo("bfa2fa1e8a27b6baca1e504e338032aa547a66fc0efbebe8baf34b14d413af0a"
                        + "8682c4c93d32b8ff7ab15d8ac640ffafbfa07a6a08eb26c65c14f7157d35f70d");
    }

    @Test
    void versionOneWrappedKeyAndCiphertextStillOpen() throws IOException {
        WrappedKey wrapped = new WrappedKey("5dfedd3b6bd47f6fa28ee15d969d5bb0ea53774d488bdaf9df1c6e0124b3ef22"
                + "ebf6c6e807899a062344eaebdee43735c0d3d7654b3cc26366d8b736672f3ae8"
                + "08fb97bab90b8b5671c9c133fe75e213");
        byte[] ciphertext = HexFormat.of()
                .parseHex("0128" + "04".repeat(32) + "05".repeat(7)
                        + "eb448861deed0e2e9697c4d0df231aefcb751b143674b36c70e3b0bfb3f80573ebd706");
        DataKey key = KeyFile.load(write(VERSION_1)).unwrap(wrapped, "weights");
        assertThat(key.decrypt(ciphertext)).asString(UTF_8).isEqualTo("same job, same bits");
    }

    @Test
    void identityPrintsOnlyItsFingerprint() throws IOException {
        assertThat(KeyFile.load(write(VERSION_1))).hasToString("Identity[dfea28a47fbd]");
    }

    private Path write(String text) throws IOException {
        Path file = Files.writeString(folder.resolve("key"), text);
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    }
}

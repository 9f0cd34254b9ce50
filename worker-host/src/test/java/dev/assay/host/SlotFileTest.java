package dev.assay.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.workflow.message.HostName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SlotFileTest {
    @TempDir
    Path folder;

    private Path file;
    private SlotFile alice;
    private SlotFile bob;

    @BeforeEach
    void share() throws IOException {
        file = folder.resolve("gpu.lock");
        alice = new SlotFile(file, new HostName("alice"));
        bob = new SlotFile(file, new HostName("bob"));
    }

    @AfterEach
    void release() {
        alice.release();
        bob.release();
    }

    @Test
    void oneHostHoldsTheDeviceAtATime() {
        assertThat(alice.tryAcquire()).isTrue();
        assertThat(alice.tryAcquire()).isTrue();
        assertThat(bob.tryAcquire()).isFalse();
        bob.release();
        assertThat(bob.tryAcquire()).isFalse();
        alice.release();
        assertThat(bob.tryAcquire()).isTrue();
    }

    @Test
    void othersSeeWhoHoldsItAndLookingTakesNothing() {
        assertThat(bob.otherHolder()).isEmpty();
        assertThat(alice.tryAcquire()).isTrue();
        assertThat(alice.otherHolder()).isEmpty();
        assertThat(bob.otherHolder().orElseThrow())
                .contains("alice", "pid " + ProcessHandle.current().pid());
    }

    @Test
    void releaseClearsTheNoteAndKeepsTheFile() {
        assertThat(alice.tryAcquire()).isTrue();
        alice.release();
        assertThat(file).isEmptyFile();
    }

    @Test
    void anotherProgramsContentIsNeitherChangedNorShown() throws IOException {
        Files.writeString(file, "secret");
        assertThat(alice.tryAcquire()).isTrue();
        assertThat(bob.otherHolder().orElseThrow()).doesNotContain("secret");
        alice.release();
        assertThat(file).hasContent("secret");
    }

    @Test
    void hostFollowsAFileThatWasRemoved() throws IOException {
        Files.delete(file);
        assertThat(alice.tryAcquire()).isTrue();
        assertThat(bob.tryAcquire()).isFalse();
    }

    @Test
    void policyTakesAFileThatCanBeMadeAndNothingElse() throws IOException {
        Policy.requireUsableLock(folder.resolve("new.lock"));
        assertThatThrownBy(() -> Policy.requireUsableLock(folder))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("is a folder");
        assertThatThrownBy(() -> Policy.requireUsableLock(folder.resolve("missing/gpu.lock")))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("--slot-lock");
    }
}

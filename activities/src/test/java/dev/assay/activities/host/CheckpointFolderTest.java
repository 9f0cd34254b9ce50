package dev.assay.activities.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.crypto.Identity;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.tensor.Checkpoints;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.work.TaskId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointFolderTest {
    // One run's id, and one round's number, is the start of another's.
    private static final JobKey JOB = new JobKey("job", "run-1");
    private static final JobKey OTHER_JOB = new JobKey("job", "run-11");
    private static final Identity HOST = Identity.generate();
    private static final TaskId TASK = new TaskId(JOB, 1, 0, 1);

    @TempDir
    Path folder;

    private CheckpointFolder shelf;

    @BeforeEach
    void openShelf() {
        shelf = new CheckpointFolder(folder.resolve("shelf"), HOST);
        shelf.makeRoomFor(TASK, TASK.round());
    }

    @Test
    void eachTaskAndBoundaryKeepsItsOwnCheckpointOverARestart() {
        TaskId other = new TaskId(JOB, 1, 1, 11);
        shelf.save(TASK, at(1), state(1));
        shelf.save(TASK, at(11), state(2));
        shelf.save(other, at(1), state(3));
        CheckpointFolder restarted = new CheckpointFolder(folder.resolve("shelf"), HOST);
        assertThat(List.of(restarted.load(TASK, 1), restarted.load(TASK, 11), restarted.load(other, 1)))
                .map(Checkpoints::decode)
                .containsExactly(state(1), state(2), state(3));
    }

    @Test
    void taskGoesOnFromItsLastWholeCheckpoint() throws IOException {
        for (int index = 1; index <= 3; index++) {
            shelf.save(TASK, Checkpoints.boundary(index, state(index), 1), state(index));
        }
        assertThat(shelf.recover(TASK, state(0)).boundaries())
                .extracting(Boundary::index)
                .containsExactly(1, 2, 3);
        assertThat(shelf.recover(new TaskId(JOB, 1, 0, 2), state(0)).state()).isEqualTo(state(0));

        // Well formed, and as far from the one before it as the true one.
        shelf.save(TASK, Checkpoints.boundary(3, state(3), 1), state(1));
        assertThat(shelf.recover(TASK, state(0)).state()).isEqualTo(state(2));
        Files.write(folder.resolve("shelf/run-1.1.1.2.json"), new byte[0]);
        assertThat(shelf.recover(TASK, state(0)).state()).isEqualTo(state(1));
    }

    @Test
    void newTaskKeepsTheRoundsThatAreStillOpenAndClearsTheRest() {
        TaskId open = new TaskId(JOB, 11, 0, 2);
        TaskId otherJob = new TaskId(OTHER_JOB, 11, 0, 1);
        List.of(TASK, open, otherJob).forEach(task -> shelf.save(task, at(1), state(1)));
        shelf.makeRoomFor(new TaskId(JOB, 12, 1, 3), 11);
        assertThat(Checkpoints.decode(shelf.load(open, 1))).isEqualTo(state(1));
        assertGone(TASK);
        assertGone(otherJob);
    }

    @Test
    void forgettingAJobLeavesAnother() {
        TaskId otherJob = new TaskId(OTHER_JOB, 1, 0, 1);
        shelf.save(TASK, at(1), state(1));
        shelf.save(otherJob, at(1), state(2));
        shelf.forget(JOB);
        assertGone(TASK);
        assertThat(Checkpoints.decode(shelf.load(otherJob, 1))).isEqualTo(state(2));
    }

    @Test
    void checkpointOpensOnlyWithItsHostsKeyAndInItsOwnPlace() throws IOException {
        shelf.save(TASK, at(1), state(1));
        Path file = folder.resolve("shelf/run-1.1.1.1");
        Files.copy(file, folder.resolve("shelf/run-1.1.1.2"));

        assertThat(Files.readString(file, StandardCharsets.ISO_8859_1)).doesNotContain("weights/w");
        assertThatThrownBy(() -> new CheckpointFolder(folder.resolve("shelf"), Identity.generate()).load(TASK, 1))
                .hasMessageContaining("damaged");
        assertThatThrownBy(() -> shelf.load(TASK, 2)).hasMessageContaining("damaged");
    }

    @Test
    void taskStartsOverFromThePlainCheckpointsOfAnEarlierRelease() throws IOException {
        shelf.save(TASK, Checkpoints.boundary(1, state(1), 1), state(1));
        Checkpoints.write(state(1), folder.resolve("shelf/run-1.1.1.1"));

        assertThat(shelf.recover(TASK, state(0)).boundaries()).isEmpty();
    }

    @Test
    void stoppedTaskLeavesNothingBehind() {
        Thread.currentThread().interrupt();
        try {
            assertThatThrownBy(() -> shelf.save(TASK, at(1), state(1))).isInstanceOf(CancellationException.class);
        } finally {
            Thread.interrupted();
        }
        assertThat(folder.resolve("shelf")).isEmptyDirectory();
    }

    @Test
    void unusableFolderIsReportedInWords() throws IOException {
        CheckpointFolder blocked = new CheckpointFolder(Files.createFile(folder.resolve("file")), HOST);
        assertThatThrownBy(() -> blocked.makeRoomFor(TASK, TASK.round()))
                .hasMessageStartingWith("it cannot use its checkpoint folder");
        assertThatThrownBy(() -> blocked.save(TASK, at(1), state(1)))
                .hasMessageStartingWith("it cannot write a checkpoint");
    }

    private void assertGone(TaskId task) {
        assertThatThrownBy(() -> shelf.load(task, 1))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessage("it no longer has the checkpoint at boundary 1");
    }

    private static Boundary at(int index) {
        return Checkpoints.boundary(index, state(0), 0);
    }

    private static Checkpoint state(float value) {
        return Checkpoint.fresh(new Tensors(Map.of("w", Tensor.ofFloats(List.of(), value))));
    }
}

package dev.assay.activities.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ticker;
import dev.assay.crypto.Identity;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.tensor.Checkpoints;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.work.TaskId;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeptCheckpointsTest {
    private static final JobKey JOB = new JobKey("job", "run");
    private static final TaskId TASK = new TaskId(JOB, 1, 0, 1);
    private static final Identity HOST = Identity.generate();

    @TempDir
    Path folder;

    private long nanos;

    @Test
    void briefTaskIsOpenedWithoutTouchingTheDisk() {
        KeptCheckpoints kept = begun(100);
        save(kept, 1, 2);

        assertThat(folder).isEmptyDirectory();
        assertThat(kept.load(TASK, 2)).isEqualTo(state(2));
    }

    @Test
    void taskThatLastsGoesOnAfterARestartFromWhereItWas() {
        KeptCheckpoints kept = begun(100);
        save(kept, 1);
        nanos += Duration.ofSeconds(2).toNanos();
        save(kept, 2, 3);

        KeptCheckpoints restarted = open(100);

        assertThat(restarted.begin(TASK, 1, state(0)).state()).isEqualTo(state(3));
        save(restarted, 4);
        assertThat(List.of(restarted.load(TASK, 1), open(100).load(TASK, 4))).containsExactly(state(1), state(4));
    }

    @Test
    void whatExceedsItsShareOfMemoryGoesToTheDisk() {
        save(begun(2 * Float.BYTES), 1, 2, 3);

        assertThat(open(0).begin(TASK, 1, state(0)).state()).isEqualTo(state(3));
    }

    @Test
    void closedRoundsAndEndedJobsLeaveTheMemory() {
        KeptCheckpoints kept = begun(100);
        save(kept, 1);
        TaskId next = new TaskId(JOB, 2, 0, 2);
        var unused = kept.begin(next, 1, state(0));
        assertThat(kept.load(TASK, 1)).isEqualTo(state(1));

        unused = kept.begin(next, 2, state(0));
        assertThatThrownBy(() -> kept.load(TASK, 1)).isInstanceOf(UncheckedIOException.class);

        kept.save(next, Checkpoints.boundary(1, state(1), 1), state(1));
        kept.forget(JOB);
        assertThatThrownBy(() -> kept.load(next, 1)).isInstanceOf(UncheckedIOException.class);
    }

    private KeptCheckpoints begun(long mostBytes) {
        KeptCheckpoints kept = open(mostBytes);
        assertThat(kept.begin(TASK, 1, state(0)).boundaries()).isEmpty();
        return kept;
    }

    private KeptCheckpoints open(long mostBytes) {
        Ticker clock = new Ticker() {
            @Override
            public long read() {
                return nanos;
            }
        };
        return new KeptCheckpoints(new CheckpointFolder(folder, HOST), clock, mostBytes);
    }

    private static void save(KeptCheckpoints kept, int... boundaries) {
        for (int index : boundaries) {
            kept.save(TASK, Checkpoints.boundary(index, state(index), 1), state(index));
        }
    }

    private static Checkpoint state(float value) {
        return Checkpoint.fresh(new Tensors(Map.of("w", Tensor.ofFloats(List.of(), value))));
    }
}

package dev.assay.executor.djl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.djl.engine.Engine;
import ai.djl.ndarray.NDManager;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Executor;
import dev.assay.executor.Model;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Numerics;
import dev.assay.executor.Step;
import java.util.List;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;

class EngineTest {
    private final DjlExecutor executor = new DjlExecutor();

    @Test
    void isFoundAsAService() {
        assertThat(ServiceLoader.load(Executor.class)).map(Executor::name).containsExactly("djl");
    }

    @Test
    void aProcessKeepsItsFirstNumerics() {
        executor.start(Numerics.DEFAULT);

        assertThatThrownBy(() -> new DjlExecutor().start(new Numerics("cpu", 2, true)))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("1 thread and native", "2 threads and portable", "another process");
    }

    @Test
    void aMissingDeviceIsNamed() {
        assertThatThrownBy(() -> executor.start(new Numerics("cuda:999", 1, false)))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageStartingWith("Cannot use cuda:999: ");
    }

    @Test
    void anOpenModelHoldsOneCheckpointAndAClosedOneNothing() {
        ModelSpec spec = Examples.everyLayer(Examples.ADAMW);
        Checkpoint start = Examples.fresh(spec);
        List<Step> steps = Examples.steps(3);
        int before = nativeArrays();

        try (Model model = Examples.open(spec)) {
            Checkpoint end = model.runSegment(start, steps.iterator());
            int held = nativeArrays();
            assertThat(held).isGreaterThan(before);

            model.runSegment(end, steps.iterator());
            model.runSegment(start, steps.iterator());
            model.evaluate(end.weights(), steps.stream().map(Step::batch).iterator());
            model.predict(end.weights(), steps.get(0).batch().inputs());
            assertThat(nativeArrays()).isEqualTo(held);
        }
        assertThat(nativeArrays()).isEqualTo(before);
    }

    private static int nativeArrays() {
        try (NDManager probe = Engine.getEngine("PyTorch").newBaseManager()) {
            return probe.getParentManager().getManagedArrays().size();
        }
    }
}

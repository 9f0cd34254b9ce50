package dev.assay.executor.djl;

import static dev.assay.executor.djl.Examples.everyLayer;
import static dev.assay.executor.djl.Examples.fresh;
import static dev.assay.executor.djl.Examples.open;
import static dev.assay.executor.djl.Examples.runAlone;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Optimizer;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ReplayTest {
    private final List<Step> steps = Examples.steps(6);
    private final ModelSpec spec = everyLayer(Examples.ADAM);
    private final Checkpoint start = fresh(spec);
    private final Checkpoint end = runAlone(spec, start, steps);

    @ParameterizedTest
    @MethodSource("dev.assay.executor.djl.Examples#optimizers")
    void everyBoundaryRestoresInANewModel(Optimizer optimizer) {
        ModelSpec trained = everyLayer(optimizer);
        Checkpoint uninterrupted = runAlone(trained, start, steps);
        assertThat(uninterrupted.weights().byName())
                .allSatisfy((name, tensor) ->
                        assertThat(tensor).isNotEqualTo(start.weights().get(name)));

        try (Model model = open(trained)) {
            Checkpoint boundary = start;
            for (int i = 0; i < steps.size(); i++) {
                assertThat(runAlone(trained, boundary, steps.subList(i, steps.size())))
                        .isEqualTo(uninterrupted);
                boundary = model.runSegment(boundary, steps.subList(i, i + 1).iterator());
            }
            assertThat(boundary).isEqualTo(uninterrupted);
        }
    }

    @Test
    void whereTheCallersBytesLieDoesNotChangeTheBits() {
        for (int offset : List.of(1, 4, 20)) {
            Map<String, Tensor> moved = new HashMap<>();
            start.weights().byName().forEach((name, tensor) -> {
                ByteBuffer bytes =
                        ByteBuffer.allocateDirect(offset + tensor.data().remaining());
                bytes.position(offset).put(tensor.data()).position(offset);
                moved.put(name, new Tensor(tensor.type(), tensor.shape(), bytes));
            });
            assertThat(runAlone(spec, Checkpoint.fresh(new Tensors(moved)), steps))
                    .isEqualTo(end);
        }
    }

    @Test
    void aModelGoesBackToAnEarlierCheckpoint() {
        try (Model model = open(spec)) {
            Checkpoint middle = model.runSegment(start, steps.subList(0, 3).iterator());
            model.runSegment(middle, steps.subList(3, 5).iterator());

            assertThat(model.runSegment(middle, steps.subList(3, 6).iterator())).isEqualTo(end);
        }
    }

    @Test
    void evaluatingBetweenSegmentsLeavesTrainingAlone() {
        try (Model model = open(spec)) {
            Checkpoint middle = model.runSegment(start, steps.subList(0, 3).iterator());
            model.evaluate(start.weights(), steps.stream().map(Step::batch).iterator());

            assertThat(model.runSegment(middle, steps.subList(3, 6).iterator())).isEqualTo(end);
        }
    }

    @Test
    void cancellationPassesThroughAndLeavesNoTrace() {
        CancellationException cancelled = new CancellationException();
        try (Model model = open(spec)) {
            Checkpoint middle = model.runSegment(start, steps.subList(0, 3).iterator());
            Stream<Step> cutShort = steps.subList(3, 6).stream().peek(step -> {
                if (step.index() == 5) {
                    throw cancelled;
                }
            });

            assertThatThrownBy(() -> model.runSegment(middle, cutShort.iterator()))
                    .isSameAs(cancelled);
            assertThat(model.runSegment(middle, steps.subList(3, 6).iterator())).isEqualTo(end);
        }
    }

    @Test
    void aSegmentOfNoStepsEndsWhereItStarts() {
        assertThat(runAlone(spec, start, List.of())).isEqualTo(start);
    }

    @Test
    void evenTheTopBitOfTheSeedChangesDropout() {
        Step step = steps.get(0);
        Step reseeded = new Step(step.index(), step.seed() ^ Long.MIN_VALUE, step.learningRate(), step.batch());

        assertThat(runAlone(spec, start, List.of(reseeded))).isNotEqualTo(runAlone(spec, start, List.of(step)));
    }

    @Test
    @Timeout(120)
    void modelsThatWaitForEachOtherBetweenStepsNeitherBlockNorMix() throws Exception {
        Phaser together = new Phaser(3);
        Callable<Checkpoint> run = () -> {
            try (Model model = open(spec)) {
                return model.runSegment(
                        start,
                        steps.stream()
                                .peek(step -> together.arriveAndAwaitAdvance())
                                .iterator());
            }
        };
        ExecutorService threads = Executors.newFixedThreadPool(3);
        try {
            List<Checkpoint> ends = new ArrayList<>();
            for (Future<Checkpoint> result : threads.invokeAll(List.of(run, run, run))) {
                ends.add(result.get());
            }
            assertThat(ends).containsExactly(end, end, end);
        } finally {
            together.forceTermination();
            threads.shutdownNow();
        }
    }
}

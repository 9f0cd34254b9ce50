package dev.assay.executor.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.assay.executor.Batch;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Evaluation;
import dev.assay.executor.Executor;
import dev.assay.executor.InvalidModelException;
import dev.assay.executor.Model;
import dev.assay.executor.ModelException;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.ModelSummary;
import dev.assay.executor.Numerics;
import dev.assay.executor.Optimizer;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What Assay relies on in an executor. A subclass gives the executor and a small model. */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
public abstract class ExecutorContract {
    /** How many real numbers a row has. */
    protected static final int INPUTS = 6;

    private static final int CLASSES = 3;
    private static final Optimizer SGD = new Optimizer(Optimizer.Type.SGD, 0.9, 0.01, 0.9, 0.999, 1e-8, 1);

    protected abstract Executor executor();

    /**
     * A model from {@link #INPUTS} numbers to so many outputs, with its files inlined. It should use whatever is hardest
     * to replay, such as dropout and running statistics.
     */
    protected abstract Map<String, Object> definition(int outputs);

    /** The names of that model's tensors that are not parameters, sorted. */
    protected List<String> buffers() {
        return List.of();
    }

    /** The optimizers that the executor has. It must refuse the others. */
    protected Set<Optimizer.Type> optimizers() {
        return EnumSet.allOf(Optimizer.Type.class);
    }

    /** Whether the executor has regression. Otherwise it must refuse it. */
    protected boolean regresses() {
        return true;
    }

    @Test
    void isFoundAsAService() {
        assertThat(ServiceLoader.load(Executor.class))
                .extracting(Executor::name)
                .contains(executor().name());
    }

    @Test
    void checkGivesTheSize() {
        ModelSummary summary = executor().check(spec(CLASSES, SGD));

        long values = fresh().weights().byName().values().stream()
                .mapToLong(Tensor::elements)
                .sum();
        assertThat(summary.parameters()).isBetween(1L, values);
        assertThat(summary.trainingFlopsPerRow()).isPositive();
    }

    @Test
    void checkNamesTheBuffers() {
        assertThat(executor().check(spec(CLASSES, SGD)).buffers()).isEqualTo(buffers());
        assertThat(fresh().weights().byName().keySet()).containsAll(buffers());
    }

    /** The term is zero in a round's first step, so two runs differ after the second by that step's term alone. */
    @Test
    void theProximalTermPullsParametersToTheStartOfTheRoundUnclipped() {
        double proximal = 20;
        Optimizer plain = new Optimizer(Optimizer.Type.SGD, 0, 0, 0.9, 0.999, 1e-8, 0.5);
        List<Step> steps = steps(CLASSES, 2);
        Checkpoint start = fresh();
        Tensors middle = runAlone(plain, start, steps.subList(0, 1)).weights();
        Tensors free = runAlone(plain, start, steps).weights();

        Tensors pulled = runAlone(withProximal(plain, proximal), start, steps).weights();

        pulled.byName().forEach((name, tensor) -> {
            if (buffers().contains(name)) {
                assertThat(tensor).as(name).isEqualTo(free.get(name));
                return;
            }
            float[] expected = free.get(name).toFloats();
            float[] anchor = start.weights().get(name).toFloats();
            float[] moved = middle.get(name).toFloats();
            for (int i = 0; i < expected.length; i++) {
                expected[i] -= (float) (steps.get(1).learningRate() * proximal * (moved[i] - anchor[i]));
            }
            assertThat(tensor.toFloats()).as(name).containsExactly(expected, within(1e-6f));
        });
    }

    @Test
    void aCheckpointCarriesTheAnchorInAtMostFiveTimesTheWeights() {
        List<Step> steps = steps(CLASSES, 4);
        Checkpoint start = fresh();
        for (Optimizer.Type type : optimizers()) {
            Optimizer optimizer = withProximal(like(type), 2);
            Checkpoint middle = runAlone(optimizer, start, steps.subList(0, 2));

            assertThat(runAlone(optimizer, copy(middle), steps.subList(2, 4)))
                    .isEqualTo(runAlone(optimizer, start, steps));
            assertThat(bytes(middle.optimizer())).isLessThanOrEqualTo(4 * bytes(middle.weights()));
        }
    }

    @Test
    void checkNamesAnUnknownSetting() {
        Map<String, Object> definition = new HashMap<>(definition(CLASSES));
        definition.put("misspelt", 1);

        assertThatThrownBy(() -> executor().check(new ModelSpec(definition, List.of(INPUTS), CLASSES, SGD)))
                .isInstanceOfSatisfying(
                        InvalidModelException.class,
                        refusal -> assertThat(refusal.place()).isEqualTo("model.misspelt"));
    }

    @Test
    void firstWeightsDependOnTheSeedAlone() {
        try (Model model = open(CLASSES, SGD)) {
            Tensors first = model.initialWeights(7);
            model.runSegment(Checkpoint.fresh(first), steps(CLASSES, 2).iterator());

            assertThat(model.initialWeights(7)).isEqualTo(first);
            assertThat(model.initialWeights(8)).isNotEqualTo(first);
        }
    }

    @Test
    void everyBoundaryIsReplayedAloneBitForBit() {
        List<Step> steps = steps(CLASSES, 5);
        for (Optimizer.Type type : optimizers()) {
            Optimizer optimizer = like(type);
            Checkpoint boundary = fresh();
            Checkpoint end = runAlone(optimizer, boundary, steps);
            assertThat(end.weights()).isNotEqualTo(boundary.weights());
            assertThat(end.weights().hasLayoutOf(boundary.weights())).isTrue();
            try (Model model = open(CLASSES, optimizer)) {
                for (int i = 0; i < steps.size(); i++) {
                    assertThat(runAlone(optimizer, copy(boundary), steps.subList(i, steps.size())))
                            .as("%s from step %d", type, i)
                            .isEqualTo(end);
                    boundary =
                            model.runSegment(boundary, steps.subList(i, i + 1).iterator());
                }
            }
            assertThat(boundary).isEqualTo(end);
        }
    }

    @Test
    void anOptimizerThatItLacksIsRefused() {
        for (Optimizer.Type type : Optimizer.Type.values()) {
            if (!optimizers().contains(type)) {
                assertThatThrownBy(() -> executor().check(spec(CLASSES, like(type))))
                        .isInstanceOf(InvalidModelException.class);
            }
        }
        assertThat(optimizers()).contains(Optimizer.Type.SGD);
    }

    @Test
    void nothingBetweenTwoSegmentsChangesTheSecond() {
        List<Step> steps = steps(CLASSES, 6);
        Checkpoint end = runAlone(SGD, fresh(), steps);
        try (Model model = open(CLASSES, SGD)) {
            Checkpoint middle = model.runSegment(fresh(), steps.subList(0, 3).iterator());
            Checkpoint untouched = copy(middle);
            assertThat(model.runSegment(middle, steps.subList(3, 6).iterator())).isEqualTo(end);
            assertThat(middle).isEqualTo(untouched);

            middle = model.runSegment(fresh(), steps.subList(0, 3).iterator());
            model.evaluate(end.weights(), steps.stream().map(Step::batch).iterator());
            model.predict(end.weights(), steps.get(0).batch().inputs());
            assertThat(model.runSegment(middle, steps.subList(3, 6).iterator())).isEqualTo(end);
            assertThat(model.runSegment(middle, steps.subList(3, 6).iterator())).isEqualTo(end);
        }
    }

    @Test
    void aSegmentOfNoStepsEndsWhereItStarts() {
        assertThat(runAlone(SGD, fresh(), List.of())).isEqualTo(fresh());
    }

    @Test
    void whatTheStepsThrowPassesThroughAndLeavesNoTrace() {
        List<Step> steps = steps(CLASSES, 4);
        Checkpoint start = fresh();
        Checkpoint end = runAlone(SGD, start, steps);
        CancellationException cancelled = new CancellationException();
        Stream<Step> cutShort = steps.stream().peek(step -> {
            if (step.index() == 3) {
                throw cancelled;
            }
        });
        try (Model model = open(CLASSES, SGD)) {
            assertThatThrownBy(() -> model.runSegment(start, cutShort.iterator()))
                    .isSameAs(cancelled);
            assertThat(model.runSegment(start, steps.iterator())).isEqualTo(end);
        }
    }

    @Test
    void modelsThatRunAtOnceDoNotMix() throws InterruptedException, ExecutionException {
        List<Step> steps = steps(CLASSES, 4);
        Checkpoint start = fresh();
        Checkpoint end = runAlone(SGD, start, steps);
        Phaser together = new Phaser(2);
        Callable<Checkpoint> run = () -> {
            try (Model model = open(CLASSES, SGD)) {
                return model.runSegment(
                        start,
                        steps.stream()
                                .peek(step -> together.arriveAndAwaitAdvance())
                                .iterator());
            }
        };
        ExecutorService threads = Executors.newFixedThreadPool(2);
        try {
            for (Future<Checkpoint> result : threads.invokeAll(List.of(run, run))) {
                assertThat(result.get()).isEqualTo(end);
            }
        } finally {
            together.forceTermination();
            threads.shutdownNow();
        }
    }

    /** A checkpoint may come from a hostile host. */
    @Test
    void aStateThatDoesNotFitIsAModelException() {
        List<Step> steps = steps(CLASSES, 2);
        Checkpoint good = runAlone(SGD, fresh(), steps);
        String name = good.weights().byName().keySet().iterator().next();
        Tensor odd = Tensor.ofFloats(List.of(1, 1, 1, 1, 2), 1, 2);
        List<Checkpoint> bad = List.of(
                Checkpoint.fresh(Tensors.EMPTY),
                Checkpoint.fresh(with(good.weights(), name, odd)),
                Checkpoint.fresh(with(good.weights(), "stray", odd)),
                new Checkpoint(good.weights(), with(good.optimizer(), "stray", odd)));
        try (Model model = open(CLASSES, SGD)) {
            for (Checkpoint state : bad) {
                assertThatThrownBy(() -> model.runSegment(state, steps.iterator()))
                        .isInstanceOf(ModelException.class);
            }
            assertThat(model.runSegment(fresh(), steps.iterator())).isEqualTo(good);
        }
    }

    @Test
    void rowsThatDoNotFitAreAModelException() {
        Tensor row = Tensor.ofFloats(List.of(2, INPUTS), new float[2 * INPUTS]);
        List<Batch> bad = List.of(
                new Batch(row, Tensor.ofLongs(List.of(2), 0, CLASSES)),
                new Batch(row, Tensor.ofLongs(List.of(1), 0)),
                new Batch(Tensor.ofFloats(List.of(2, 1), 0, 0), Tensor.ofLongs(List.of(2), 0, 0)));
        try (Model model = open(CLASSES, SGD)) {
            for (Batch batch : bad) {
                List<Step> steps = List.of(steps(CLASSES, 1).get(0), new Step(1, 1, 0.1, batch));
                assertThatThrownBy(() -> model.runSegment(fresh(), steps.iterator()))
                        .isInstanceOf(ModelException.class);
            }
        }
    }

    @Test
    void classificationIsLearntAndScoredAsPredicted() {
        assertLearns(CLASSES);
    }

    @Test
    void regressionIsLearntAndScoredAsPredictedOrRefused() {
        if (regresses()) {
            assertLearns(0);
        } else {
            assertThatThrownBy(() -> executor().check(spec(0, SGD))).isInstanceOf(InvalidModelException.class);
        }
    }

    private void assertLearns(int classes) {
        Batch heldOut = batch(classes, 50, -1);
        try (Model model = open(classes, SGD)) {
            Tensors before = model.initialWeights(1);
            Tensors after = model.runSegment(
                            Checkpoint.fresh(before), steps(classes, 100).iterator())
                    .weights();

            Evaluation score = model.evaluate(after, List.of(heldOut, heldOut).iterator());
            Tensor outputs = model.predict(after, heldOut.inputs());

            assertThat(score.loss())
                    .isLessThan(
                            model.evaluate(before, List.of(heldOut).iterator()).loss() / 2);
            assertThat(outputs.shape()).containsExactly(50, Math.max(1, classes));
            Evaluation expected = score(outputs.toFloats(), heldOut.labels(), classes);
            assertThat(score.rows()).isEqualTo(100);
            assertThat(score.correct()).isEqualTo(2 * expected.correct());
            assertThat(score.loss()).isCloseTo(expected.loss(), within(1e-5));
        }
    }

    private static Evaluation score(float[] outputs, Tensor labels, int classes) {
        Evaluation total = Evaluation.NONE;
        for (int row = 0; row < labels.elements(); row++) {
            if (classes == 0) {
                total = total.plus(new Evaluation(1, 0, Math.pow(outputs[row] - labels.toFloats()[row], 2)));
                continue;
            }
            float own = outputs[row * classes + (int) labels.toLongs()[row]];
            double[] odds = IntStream.range(row * classes, (row + 1) * classes)
                    .mapToDouble(i -> Math.exp(outputs[i] - own))
                    .toArray();
            total = total.plus(new Evaluation(
                    1,
                    Arrays.stream(odds).allMatch(odd -> odd <= 1) ? 1 : 0,
                    Math.log(Arrays.stream(odds).sum())));
        }
        return total;
    }

    private ModelSpec spec(int classes, Optimizer optimizer) {
        return new ModelSpec(definition(Math.max(1, classes)), List.of(INPUTS), classes, optimizer);
    }

    private Model open(int classes, Optimizer optimizer) {
        return executor().open(spec(classes, optimizer), Numerics.DEFAULT);
    }

    private Checkpoint fresh() {
        try (Model model = open(CLASSES, SGD)) {
            return Checkpoint.fresh(model.initialWeights(1));
        }
    }

    private Checkpoint runAlone(Optimizer optimizer, Checkpoint start, List<Step> steps) {
        try (Model model = open(CLASSES, optimizer)) {
            return model.runSegment(start, steps.iterator());
        }
    }

    private static Optimizer like(Optimizer.Type type) {
        return type == Optimizer.Type.SGD ? SGD : new Optimizer(type, 0, 0.01, 0.9, 0.999, 1e-8, 1);
    }

    private static Optimizer withProximal(Optimizer base, double proximal) {
        return new Optimizer(
                base.type(),
                base.momentum(),
                base.weightDecay(),
                base.beta1(),
                base.beta2(),
                base.epsilon(),
                base.clipNorm(),
                proximal);
    }

    private static long bytes(Tensors tensors) {
        return tensors.byName().values().stream()
                .mapToLong(tensor -> tensor.data().remaining())
                .sum();
    }

    private static List<Step> steps(int classes, int count) {
        return IntStream.range(0, count)
                .mapToObj(index -> new Step(index, -100L - index, 0.03, batch(classes, 16 + index % 3, index)))
                .toList();
    }

    /** The label is which of the first inputs is largest or, for regression, the difference of two. */
    private static Batch batch(int classes, int rows, long seed) {
        Random random = new Random(seed);
        float[] inputs = new float[rows * INPUTS];
        long[] largest = new long[rows];
        float[] differences = new float[rows];
        for (int row = 0; row < rows; row++) {
            int first = row * INPUTS;
            for (int i = 0; i < INPUTS; i++) {
                inputs[first + i] = (float) random.nextGaussian();
                if (i < classes && inputs[first + i] > inputs[first + (int) largest[row]]) {
                    largest[row] = i;
                }
            }
            differences[row] = inputs[first] - inputs[first + 1];
        }
        return new Batch(
                Tensor.ofFloats(List.of(rows, INPUTS), inputs),
                classes == 0 ? Tensor.ofFloats(List.of(rows), differences) : Tensor.ofLongs(List.of(rows), largest));
    }

    /** The same state as another host would get it: in new bytes, which lie at an odd offset. */
    private static Checkpoint copy(Checkpoint state) {
        return new Checkpoint(copy(state.weights()), copy(state.optimizer()));
    }

    private static Tensors copy(Tensors tensors) {
        Map<String, Tensor> copies = new HashMap<>();
        tensors.byName().forEach((name, tensor) -> {
            ByteBuffer bytes = ByteBuffer.allocate(1 + tensor.data().remaining());
            copies.put(
                    name,
                    new Tensor(
                            tensor.type(),
                            tensor.shape(),
                            bytes.position(1).put(tensor.data()).position(1)));
        });
        return new Tensors(copies);
    }

    private static Tensors with(Tensors tensors, String name, Tensor tensor) {
        Map<String, Tensor> changed = new HashMap<>(tensors.byName());
        changed.put(name, tensor);
        return new Tensors(changed);
    }
}

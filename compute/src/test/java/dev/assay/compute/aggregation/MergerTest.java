package dev.assay.compute.aggregation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.Aggregate;
import dev.assay.workflow.spec.JobParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MergerTest {
    private static final Tensors ANY = weights(99, 99, 99);

    @Test
    void sharesWeighTheValuesAndCountersAreRounded() {
        assertThat(Merger.mean(List.of(new Update(weights(10, 0, -8), 1), new Update(weights(11, 4, 2), 3))))
                .isEqualTo(weights(11, 3, -0.5f));
    }

    @Test
    void equalWeightsAreTheirOwnMeanBitForBit() {
        Random random = new Random(1);
        for (int trial = 0; trial < 200; trial++) {
            Tensors weights =
                    weights(random.nextInt(), (float) random.nextGaussian(), Float.MAX_VALUE, Float.MIN_VALUE);
            assertThat(Merger.mean(random.ints(1 + random.nextInt(8), 1, 1_000_000)
                            .mapToObj(rows -> new Update(weights, rows))
                            .toList()))
                    .isEqualTo(weights);
        }
    }

    @Test
    void manyUpdatesAreAveragedInAFixedTreeAndEachIsReadOnce() {
        List<Update> updates = new Random(1)
                .doubles(257)
                .mapToObj(value -> new Update(weights(0, (float) value, (float) (1 / value)), 1 + (int) (9 * value)))
                .toList();
        List<Update> read = new ArrayList<>();
        List<Update> partial = Lists.partition(updates, 32).stream()
                .map(part -> new Update(
                        Merger.mean(part), part.stream().mapToInt(Update::rows).sum()))
                .toList();

        Tensors mean = Merger.mean(Lists.transform(updates, update -> {
            read.add(update);
            return update;
        }));

        assertThat(mean).isEqualTo(Merger.mean(partial));
        assertThat(read).isEqualTo(updates);
    }

    @Test
    void smallValueIsNotLostBesideLargeOnes() {
        assertThat(Merger.mean(single(1e9f, 3f, -1e9f))).isEqualTo(weights(0, 1));
    }

    @Test
    void sharesMayAddUpToMoreThanAnInt() {
        assertThat(Merger.mean(List.of(
                        new Update(weights(2, 1), Integer.MAX_VALUE), new Update(weights(4, 3), Integer.MAX_VALUE))))
                .isEqualTo(weights(3, 2));
    }

    @Test
    void medianIsTakenValueByValueWhateverTheRows() {
        List<Update> updates = List.of(
                new Update(weights(1, 5, -1), 1),
                new Update(weights(9, 1e9f, -3), 1_000),
                new Update(weights(2, 4, 8), 1));

        assertThat(merge("'type': 'median'", updates)).isEqualTo(weights(2, 5, -1));
        assertThat(merge("'type': 'median'", single(7, 1, 100, 2))).isEqualTo(weights(0, 4.5f));
    }

    @Test
    void tensorOfManyBlocksIsMergedToItsLastValue() {
        float[][] values = new float[3][5_000];
        for (int i = 0; i < 5_000; i++) {
            values[0][i] = -i;
            values[1][i] = i;
            values[2][i] = 3 * i;
        }
        List<Update> updates = Stream.of(values)
                .map(update -> new Update(weights(0, update), 1))
                .toList();

        assertThat(merge("'type': 'median'", updates))
                .isEqualTo(weights(0, values[1]))
                .isEqualTo(Merger.mean(updates));
    }

    @Test
    void trimmedMeanDropsAShareAtEachEndAndAtLeastOne() {
        List<Update> ten = single(-1e6f, 1, 2, 3, 4, 5, 6, 15, 50, 1e6f);

        assertThat(merge("'type': 'trimmedMean'", ten)).isEqualTo(weights(0, 35f / 6));
        assertThat(merge("'type': 'trimmedMean', 'trim': 0.3", ten)).isEqualTo(weights(0, 4.5f));
        assertThat(merge("'type': 'trimmedMean'", single(1, 2, 6, 1e6f))).isEqualTo(weights(0, 4));
        assertThat(merge("'type': 'trimmedMean'", single(1, 2))).isEqualTo(weights(0, 1.5f));
    }

    @Test
    void krumKeepsTheUpdatesNearestToTheirNeighbours() {
        // With two neighbours the first four score 17, 10, 13 and 29. With three, the spread ones score 117, 91, 61 and
        // 217.
        List<Update> updates = single(0, 1, 4, 6, 100);
        List<Update> spread = single(0, 1, 4, 10, 100);

        assertThat(merge("'type': 'krum'", updates)).isEqualTo(weights(0, 1));
        assertThat(merge("'type': 'krum', 'keep': 2", updates)).isEqualTo(weights(0, 2.5f));
        assertThat(merge("'type': 'krum', 'faulty': 0", spread)).isEqualTo(weights(0, 4));
    }

    // The expected values are from torch.optim.SGD with nesterov=True and torch.optim.Adam, in double precision.
    @ParameterizedTest
    @CsvSource({"nesterov, -0.2830335, 0.437967, -0.10095", "adam, 0.9702734, -1.9716595, 0.5068912"})
    void outerOptimizerTakesPyTorchsSteps(String type, float first, float second, float third) {
        Checkpoint state = Checkpoint.fresh(weights(0, 1, -2, 0.5f));
        for (Tensors mean : List.of(weights(1, 0.5f, -1, 0.5f), weights(2, 0.25f, -1.5f, 1), weights(3, 0, 0, 0))) {
            state = Merger.merge(rule("'type': '" + type + "'"), Set.of(), state, List.of(new Update(mean, 1)));
        }

        assertThat(state.weights().get("w").toFloats())
                .containsExactly(new float[] {first, second, third}, within(1e-6f));
        assertThat(state.weights().get("count").toLongs()).containsExactly(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"nesterov", "adam"})
    void outerOptimizerCannotTurnAVarianceNegative(String type) {
        Aggregate rule = rule("'type': '" + type + "', 'learningRate': 2");
        Checkpoint start = Checkpoint.fresh(weights(0, 1));

        assertThat(Merger.merge(rule, Set.of(), start, single(0.125f))
                        .weights()
                        .get("w")
                        .toFloats()[0])
                .isNegative();
        assertThat(Merger.merge(rule, Set.of("w"), start, single(0.125f)).weights())
                .isEqualTo(weights(0, 0.125f));
    }

    @Test
    void staleUpdateTakesAShrunkenStepFromTheCurrentWeightsAndKeepsItsBuffers() {
        Update late = new Update(weights(7, 5), 1);

        assertThat(late.stale(weights(0, 1), weights(3, 10), 3, Set.of()).weights())
                .isEqualTo(weights(7, 12));
        assertThat(late.stale(weights(0, 1), weights(3, 10), 3, Set.of("w"))).isEqualTo(late);
    }

    private static Tensors merge(String settings, List<Update> updates) {
        return Merger.merge(rule(settings), Set.of(), Checkpoint.fresh(ANY), updates)
                .weights();
    }

    private static Aggregate rule(String settings) {
        String job = "{'data': {'path': 'x'}, 'model': {}, 'shards': 9, 'aggregate': {" + settings + "}}";
        return JobParser.parse(Json.parse(job.replace('\'', '"').getBytes(UTF_8), JsonNode.class))
                .aggregate();
    }

    private static List<Update> single(float... values) {
        return IntStream.range(0, values.length)
                .mapToObj(index -> new Update(weights(0, values[index]), 1))
                .toList();
    }

    private static Tensors weights(long count, float... values) {
        return new Tensors(Map.of(
                "count", Tensor.ofLongs(List.of(), count), "w", Tensor.ofFloats(List.of(1, values.length), values)));
    }
}

package dev.assay.executor.djl;

import static dev.assay.executor.djl.Examples.SGD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.assay.executor.InvalidModelException;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.ModelSummary;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CheckTest {
    private static final int HUGE = Integer.MAX_VALUE;

    private final DjlExecutor executor = new DjlExecutor();

    @Test
    void sizesAreThoseThatPyTorchCounts() {
        ModelSpec perceptron = images("flatten", linear(200), "relu", linear(200), "relu", linear(10));

        assertThat(executor.check(perceptron)).isEqualTo(new ModelSummary(199_210, 879_200));
        assertThat(executor.check(Examples.everyLayer(SGD)))
                .isEqualTo(new ModelSummary(
                        828,
                        69_408,
                        List.of(
                                "1.num_batches_tracked",
                                "1.running_mean",
                                "1.running_var",
                                "11.num_batches_tracked",
                                "11.running_mean",
                                "11.running_var")));
    }

    @Test
    void aLayerMeansTheSameHoweverItIsSpelled() {
        ModelSpec spelledOut = images(
                Map.of("maxPool", Map.of("kernel", 2, "stride", 2, "padding", 0)),
                Collections.singletonMap("flatten", null),
                Map.of("relu", Map.of()),
                Map.of("dropout", Map.of("probability", 0)),
                linear(Map.of("units", 10.0, "bias", true)));

        assertThat(executor.check(spelledOut))
                .isEqualTo(executor.check(images(Map.of("maxPool", 2L), "flatten", "relu", "dropout", linear(10))));
    }

    static Stream<Arguments> badDefinitions() {
        return Stream.of(
                arguments(definition(Map.of("layer", List.of())), "model.layer", "Did you mean 'layers'?"),
                arguments(definition(Map.of()), "model.layers", "needs a list of layers, but has nothing"),
                arguments(definition(Map.of("layers", "relu")), "model.layers", "but has the text 'relu'"),
                arguments(images(), "model.layers", "No layer has anything to train"),
                arguments(table("relu"), "model.layers", "No layer has anything to train"),
                arguments(Examples.spec(List.of(0), 2, SGD, linear(2)), "model.layers", "rows of the shape [0]"));
    }

    @ParameterizedTest
    @MethodSource("badDefinitions")
    void refusesADefinitionWithNothingToTrain(ModelSpec spec, String place, String message) {
        assertRefused(spec, place, message);
    }

    static Stream<Arguments> badLayers() {
        return Stream.of(
                arguments(table("relu", "dropuot"), "[1]", "Did you mean 'dropout'?"),
                arguments(table("transformer"), "[0]", "Use one of: avgPool, batchNorm"),
                arguments(table(7), "[0]", "a name or a map with one key, not 7"),
                arguments(table("relu", null), "[1]", "not nothing"),
                arguments(table(Map.of("linear", 1, "bias", true)), "[0]", "options indented under the name"),
                arguments(table(Map.of("relu", 3)), "[0].relu", "takes no value"),
                arguments(table(Map.of("batchNorm", Map.of("eps", 1))), "[0].batchNorm.eps", "It takes none"),
                arguments(table("linear"), "[0].linear", "needs 'units'"),
                arguments(table(linear(Map.of("unit", 3))), "[0].linear.unit", "Did you mean 'units'?"),
                arguments(table(linear("ten")), "[0].linear", "cannot be the text 'ten'"),
                arguments(table(linear(List.of(3))), "[0].linear", "cannot be a list"),
                arguments(table(linear(0)), "[0].linear", "whole number from 1"),
                arguments(table(linear(2.5)), "[0].linear", "whole number from 1"),
                arguments(table(linear(BigInteger.ONE.shiftLeft(64).add(BigInteger.TEN))), "[0].linear", "whole"),
                arguments(table(linear(Map.of("units", 3, "bias", 1))), "[0].linear.bias", "true or false"),
                arguments(table(Map.of("dropout", 1)), "[0].dropout", "from 0 to below 1"),
                arguments(table(Map.of("dropout", -0.1)), "[0].dropout", "from 0 to below 1"),
                arguments(table(Map.of("dropout", Double.NaN)), "[0].dropout", "from 0 to below 1"),
                arguments(images(Map.of("conv2d", 16)), "[0].conv2d", "{filters: 16, kernel: 3}"),
                arguments(images(Map.of("conv2d", Map.of("filters", 4))), "[0].conv2d.kernel", "needs 'kernel'"),
                arguments(images(convolution(4, 3, "stride", 0)), "[0].conv2d.stride", "from 1"),
                arguments(images(convolution(4, 3, "padding", -1)), "[0].conv2d.padding", "from 0"),
                arguments(images(convolution(4, 3, "padding", HUGE)), "[0].conv2d.padding", "to 10000"),
                arguments(images("avgPool"), "[0].avgPool", "needs 'kernel'"),
                arguments(images(Map.of("maxPool", Map.of("kernel", 3, "padding", 2))), "[0].maxPool.padding", "half"));
    }

    static Stream<Arguments> badShapes() {
        return Stream.of(
                arguments(images(linear(10)), "[0].linear", "Put flatten before it"),
                arguments(table(convolution(4, 3, "stride", 1)), "[0].conv2d", "use linear if the data is a table"),
                arguments(images("flatten", Map.of("maxPool", 2)), "[1].maxPool", "Put it before flatten"),
                arguments(
                        images("relu", Map.of("maxPool", 7), convolution(4, 7, "padding", 1)),
                        "[2].conv2d.kernel",
                        "4x4 image that reaches it. Use at most 6"),
                arguments(images(Map.of("avgPool", 29)), "[0].avgPool", "Use at most 28"),
                arguments(Examples.spec(List.of(1, 2, 2, 2), 8, SGD, "batchNorm"), "[0].batchNorm", "at most 3"),
                arguments(table("relu", linear(9)), "[1]", "9 outputs, but the data has 10 classes"),
                arguments(images(convolution(10, 28, "stride", 1)), "[0]", "End it with flatten and {linear: 10}"),
                arguments(table(linear(HUGE), linear(HUGE)), "[0].linear", "weights pass the limit of 2100 MB"),
                arguments(
                        table(linear(17_000), linear(17_000), linear(17_000)), "[2].linear", "weights pass the limit"),
                arguments(images(convolution(HUGE, 10_000, "padding", 10_000)), "[0].conv2d", "weights pass"),
                arguments(images(convolution(1, 1, "padding", 10_000)), "[0].conv2d", "gives each row the shape"));
    }

    @ParameterizedTest
    @MethodSource({"badLayers", "badShapes"})
    void namesThePlaceOfABadLayerAndTheWayOut(ModelSpec spec, String place, String message) {
        assertRefused(spec, "model.layers" + place, message);
    }

    private void assertRefused(ModelSpec spec, String place, String message) {
        assertThatThrownBy(() -> executor.check(spec))
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        InvalidModelException.class,
                        mistake -> assertThat(mistake.place()).isEqualTo(place));
    }

    private static ModelSpec definition(Map<String, Object> definition) {
        return new ModelSpec(definition, List.of(10), 10, SGD);
    }

    private static ModelSpec table(Object... layers) {
        return definition(Map.of("layers", Arrays.asList(layers)));
    }

    private static ModelSpec images(Object... layers) {
        return Examples.spec(List.of(1, 28, 28), 10, SGD, layers);
    }

    private static Object linear(Object argument) {
        return Map.of("linear", argument);
    }

    private static Object convolution(int filters, int kernel, String option, int value) {
        return Map.of("conv2d", Map.of("filters", filters, "kernel", kernel, option, value));
    }
}

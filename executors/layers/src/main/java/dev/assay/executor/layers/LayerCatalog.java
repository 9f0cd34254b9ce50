package dev.assay.executor.layers;

import dev.assay.executor.InvalidModelException;
import dev.assay.executor.Spelling;
import dev.assay.executor.layers.Layer.Activation;
import dev.assay.executor.layers.WeightSlot.Role;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The layers that a job can name: the options of each, the rows that it takes, and the tensors that it has. */
final class LayerCatalog {
    /** Far beyond any use, and low enough that no window's arithmetic overflows, here or in the engine. */
    private static final int MAXIMUM_WINDOW = 10_000;

    private static final Map<String, BiFunction<LayerEntry, List<Integer>, Stage>> LAYERS = Map.ofEntries(
            Map.entry("flatten", LayerCatalog::flatten),
            Map.entry("linear", LayerCatalog::linear),
            Map.entry("conv2d", LayerCatalog::convolution),
            Map.entry("maxPool", (entry, input) -> pool(entry, input, Layer.MaxPool::new)),
            Map.entry("avgPool", (entry, input) -> pool(entry, input, Layer.AveragePool::new)),
            Map.entry("relu", (entry, input) -> activation(entry, input, Activation.RELU)),
            Map.entry("gelu", (entry, input) -> activation(entry, input, Activation.GELU)),
            Map.entry("tanh", (entry, input) -> activation(entry, input, Activation.TANH)),
            Map.entry("sigmoid", (entry, input) -> activation(entry, input, Activation.SIGMOID)),
            Map.entry("dropout", LayerCatalog::dropout),
            Map.entry("batchNorm", LayerCatalog::batchNorm),
            Map.entry("layerNorm", LayerCatalog::layerNorm));

    private LayerCatalog() {}

    /** Fits an entry to rows of the given shape, which must not be {@linkplain Shapes#isTooLarge too large}. */
    static Stage fit(LayerEntry entry, List<Integer> input) {
        BiFunction<LayerEntry, List<Integer>, Stage> layer = LAYERS.get(entry.name());
        if (layer == null) {
            throw new InvalidModelException(
                    LayerEntry.placeOf(entry.index()),
                    "There is no layer '" + entry.name() + "'. " + Spelling.suggest(entry.name(), LAYERS.keySet()));
        }
        return layer.apply(entry, input);
    }

    private static Stage flatten(LayerEntry entry, List<Integer> input) {
        entry.allow();
        return Stage.withoutWeights(new Layer.Flatten(), List.of((int) Shapes.elements(input)));
    }

    private static Stage linear(LayerEntry entry, List<Integer> input) {
        entry.allow("units", "bias");
        entry.require("{linear: 10}", "units");
        int units = entry.leadingCount("units", Integer.MAX_VALUE);
        boolean bias = entry.flag("bias", true);
        if (input.size() != 1) {
            throw entry.mistake("linear needs flat rows, but gets the shape " + input + ". Put flatten before it.");
        }
        List<Integer> weight = List.of(units, input.get(0));
        return new Stage(
                new Layer.Linear(bias), List.of(units), randomWeights(entry, weight, bias), Shapes.elements(weight));
    }

    private static Stage convolution(LayerEntry entry, List<Integer> input) {
        entry.allow("filters", "kernel", "stride", "padding", "bias");
        entry.require("{conv2d: {filters: 16, kernel: 3}}", "filters", "kernel");
        int filters = entry.leadingCount("filters", Integer.MAX_VALUE);
        Window window = new Window(
                entry.count("kernel", 1, MAXIMUM_WINDOW),
                entry.count("stride", 1, MAXIMUM_WINDOW, 1),
                entry.count("padding", 0, MAXIMUM_WINDOW, 0));
        boolean bias = entry.flag("bias", true);
        List<Integer> image = slide(entry, window, input);
        List<Integer> weight = List.of(filters, input.get(0), window.kernel(), window.kernel());
        return new Stage(
                new Layer.Convolution(window, bias),
                List.of(filters, image.get(1), image.get(2)),
                randomWeights(entry, weight, bias),
                Shapes.elements(weight) * Shapes.elements(image.subList(1, 3)));
    }

    private static Stage pool(LayerEntry entry, List<Integer> input, Function<Window, Layer> layer) {
        entry.allow("kernel", "stride", "padding");
        entry.require("{" + entry.name() + ": 2}", "kernel");
        int kernel = entry.leadingCount("kernel", MAXIMUM_WINDOW);
        Window window = new Window(
                kernel, entry.count("stride", 1, MAXIMUM_WINDOW, kernel), entry.count("padding", 0, MAXIMUM_WINDOW, 0));
        if (window.padding() > kernel / 2) {
            throw entry.mistake(
                    "padding",
                    "A padding of " + window.padding() + " is more than half the kernel. Use at most " + kernel / 2
                            + ".");
        }
        return Stage.withoutWeights(layer.apply(window), slide(entry, window, input));
    }

    private static Stage activation(LayerEntry entry, List<Integer> input, Activation activation) {
        entry.allow();
        return Stage.withoutWeights(activation, input);
    }

    private static Stage dropout(LayerEntry entry, List<Integer> input) {
        entry.allow("probability");
        return Stage.withoutWeights(new Layer.Dropout(entry.leadingProbability("probability", 0.5)), input);
    }

    private static Stage batchNorm(LayerEntry entry, List<Integer> input) {
        entry.allow();
        if (input.size() > 3) {
            throw entry.mistake("batchNorm takes rows of at most 3 dimensions, but gets the shape " + input
                    + ". Put flatten before it.");
        }
        List<Integer> channels = List.of(input.get(0));
        List<WeightSlot> slots = List.of(
                WeightSlot.constant(entry.tensor("weight"), Role.PARAMETER, channels, 1),
                WeightSlot.constant(entry.tensor("bias"), Role.PARAMETER, channels, 0),
                WeightSlot.constant(entry.tensor("running_mean"), Role.STATISTIC, channels, 0),
                WeightSlot.constant(entry.tensor("running_var"), Role.STATISTIC, channels, 1),
                WeightSlot.constant(entry.tensor("num_batches_tracked"), Role.COUNTER, List.of(), 0));
        return new Stage(new Layer.BatchNorm(), input, slots, 0);
    }

    private static Stage layerNorm(LayerEntry entry, List<Integer> input) {
        entry.allow();
        List<Integer> width = List.of(input.get(input.size() - 1));
        List<WeightSlot> slots = List.of(
                WeightSlot.constant(entry.tensor("weight"), Role.PARAMETER, width, 1),
                WeightSlot.constant(entry.tensor("bias"), Role.PARAMETER, width, 0));
        return new Stage(new Layer.LayerNorm(), input, slots, 0);
    }

    private static List<WeightSlot> randomWeights(LayerEntry entry, List<Integer> shape, boolean bias) {
        long fanIn = Shapes.elements(shape.subList(1, shape.size()));
        WeightSlot weight = WeightSlot.random(entry.tensor("weight"), shape, fanIn);
        return bias
                ? List.of(weight, WeightSlot.random(entry.tensor("bias"), shape.subList(0, 1), fanIn))
                : List.of(weight);
    }

    /** The shape that the window leaves of an image, with the channels as they were. */
    private static List<Integer> slide(LayerEntry entry, Window window, List<Integer> input) {
        if (input.size() != 3) {
            throw entry.mistake(entry.name() + " needs images of [channels, height, width], but gets the shape " + input
                    + ". Put it before flatten, or use linear if the data is a table.");
        }
        int height = input.get(1);
        int width = input.get(2);
        int room = Math.min(height, width) + 2 * window.padding();
        if (window.kernel() > room) {
            throw entry.mistake(
                    "kernel",
                    "A kernel of " + window.kernel() + " is larger than the " + height + "x" + width
                            + " image that reaches it. Use at most " + room
                            + ", add padding, or shrink the image less in earlier layers.");
        }
        return List.of(input.get(0), window.positions(height), window.positions(width));
    }
}

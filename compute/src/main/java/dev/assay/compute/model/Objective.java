package dev.assay.compute.model;

import com.google.common.collect.Iterables;
import dev.assay.dataset.BatchBuilder;
import dev.assay.dataset.ChunkCache;
import dev.assay.dataset.Manifest;
import dev.assay.dataset.Schema;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Names;
import dev.assay.executor.Executor;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Spelling;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.ClassWeights;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.Monitor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a job trains for and is judged by, checked against its data. */
final class Objective {
    private static final List<String> OF_CLASSES =
            List.of("accuracy", "macroF1", "auc", "macroPrecision", "macroRecall");
    private static final List<String> OF_QUANTITIES = List.of("rmse", "mae");

    private Objective() {}

    /** Code of the owner's may have any figure, which only running it tells. */
    static void requireMonitorable(Monitor monitor, Schema schema, Executor executor) {
        List<String> known = new ArrayList<>(List.of(Monitor.LOSS.name()));
        known.addAll(schema.classes().isEmpty() ? (schema.predictsQuantity() ? OF_QUANTITIES : List.of()) : OF_CLASSES);
        if (!known.contains(monitor.name()) && !(monitor.takesMetrics() && executor.runsOwnersCode())) {
            throw new InvalidJobException(
                    "training.monitor",
                    "this model has no figure '" + Text.harmless(monitor.name()) + "'. "
                            + Spelling.suggest(monitor.name(), known));
        }
    }

    /** The weight of each class. Balanced ones are all 1 here, until the rows are counted. */
    static @Nullable List<Double> classWeights(@Nullable ClassWeights given, Schema schema, Executor executor) {
        if (given == null) {
            return null;
        }
        List<String> classes = schema.classes();
        if (classes.isEmpty()) {
            throw invalid("the data has no classes. Remove it.");
        }
        if (!executor.weighsClasses()) {
            throw invalid("the " + executor.name() + " executor does not weigh classes. Remove it.");
        }
        List<Double> weights = inOrder(given, classes);
        if (Collections.max(weights) == 0) {
            throw invalid("gives every class 0, so nothing would be learnt. Raise one.");
        }
        return weights;
    }

    private static List<Double> inOrder(ClassWeights given, List<String> classes) {
        if (!given.inOrder().isEmpty()) {
            if (given.inOrder().size() != classes.size()) {
                throw invalid("has " + given.inOrder().size() + " weights for the " + classes.size() + " classes "
                        + Excerpt.of(classes) + ". Give one for each.");
            }
            return given.inOrder();
        }
        List<Double> weights = new ArrayList<>(Collections.nCopies(classes.size(), 1.0));
        Function<String, Integer> finder = Names.finder(classes);
        given.byName().forEach((name, weight) -> {
            int index = classes.contains(name) ? classes.indexOf(name) : finder.apply(Names.normalise(name));
            if (index < 0) {
                throw invalid("the data has no class " + Excerpt.of(name) + ". It has " + Excerpt.of(classes) + ".");
            }
            weights.set(index, weight);
        });
        return List.copyOf(weights);
    }

    /** Each class gets the same weight in all, and the mean over the training labels is 1. */
    static List<Double> balanced(ModelSpec spec, Manifest manifest, ChunkCache chunks) {
        long[] counts = new long[spec.classes()];
        BatchBuilder builder = new BatchBuilder(spec);
        for (Manifest.Entry entry : Iterables.concat(manifest.shards())) {
            for (long label : builder.slice(chunks.get(entry.chunk()), 0, entry.rows())
                    .labels()
                    .toLongs()) {
                counts[(int) label]++;
            }
        }
        double share = (double) Arrays.stream(counts).sum()
                / (double) Arrays.stream(counts).filter(count -> count > 0).count();
        return Arrays.stream(counts)
                .mapToObj(count -> count == 0 ? 1 : share / (double) count)
                .toList();
    }

    private static InvalidJobException invalid(String problem) {
        return new InvalidJobException(ClassWeights.PLACE, problem);
    }
}

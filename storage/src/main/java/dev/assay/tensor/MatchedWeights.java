package dev.assay.tensor;

import dev.assay.executor.DataType;
import dev.assay.executor.Model;
import dev.assay.executor.Spelling;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.workflow.message.Text;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Saved tensors put into a model's place, matched by name, shape and type.
 *
 * @param notes what was assumed on the way, for the user to see
 */
public record MatchedWeights(Tensors weights, List<String> notes) {
    // What DataParallel and torch.compile put before every name.
    private static final List<String> WRAPPERS = List.of("module.", "_orig_mod.");
    // PyTorch itself loads files that lack it.
    private static final String BATCH_COUNT = "num_batches_tracked";
    private static final int MOST_LISTED = 8;

    /**
     * Returns the model's weights, or throws {@link IllegalArgumentException} with each tensor that does not fit.
     *
     * @param fresh the tensors and modules that start from the seed
     */
    public static MatchedWeights into(Model model, long seed, Safetensors.Contents saved, List<String> fresh) {
        return of(saved, model.initialWeights(seed), model.initialWeights(seed + 1), fresh);
    }

    static MatchedWeights of(Safetensors.Contents saved, Tensors seeded, Tensors reseeded, List<String> fresh) {
        requireKnown(fresh, seeded);
        List<String> notes = new ArrayList<>();
        String wrapper = wrapper(saved.tensors(), seeded);
        if (!wrapper.isEmpty()) {
            notes.add("the prefix '" + wrapper + "' is dropped from the names of the given weights");
        }
        Map<String, Tensor> given = new TreeMap<>();
        saved.tensors().byName().forEach((name, tensor) -> given.put(name.substring(wrapper.length()), tensor));
        // safetensors.torch.save_model stores a shared tensor once, and its other names in the metadata.
        saved.metadata().forEach((name, kept) -> {
            Tensor shared = saved.tensors().byName().get(kept);
            if (shared != null
                    && name.startsWith(wrapper)
                    && seeded.byName().containsKey(name.substring(wrapper.length()))) {
                given.putIfAbsent(name.substring(wrapper.length()), shared);
            }
        });
        List<List<String>> groups = twins(seeded, reseeded);
        Map<String, Tensor> spared = spareTied(groups, given, seeded, fresh, notes);
        given.keySet().removeIf(name -> isUnder(name, fresh));
        given.putAll(spared);
        for (List<String> twins : groups) {
            List<String> present = twins.stream().filter(given::containsKey).toList();
            if (present.size() == 1) {
                twins.stream()
                        .filter(name -> !given.containsKey(name) && !isUnder(name, fresh))
                        .forEach(name -> {
                            given.put(name, given.get(present.get(0)));
                            notes.add(Text.harmless(name + " is not in the given weights, and is taken to be tied to "
                                    + present.get(0)));
                        });
            }
        }
        seeded.byName().forEach((name, tensor) -> {
            if (isUnder(name, fresh) || name.endsWith(BATCH_COUNT)) {
                given.putIfAbsent(name, tensor);
            }
        });
        Tensors weights = new Tensors(given);
        requireFit(weights, seeded);
        return new MatchedWeights(weights, notes);
    }

    /** Throws {@link IllegalArgumentException} unless the weights are finite and have exactly the model's tensors. */
    public static void requireFit(Tensors weights, Tensors model) {
        refuse(misfits(weights, model));
    }

    private static List<String> misfits(Tensors weights, Tensors model) {
        Set<String> names = new TreeSet<>(model.byName().keySet());
        names.addAll(weights.byName().keySet());
        return names.stream()
                .flatMap(name ->
                        misfit(weights.byName().get(name), model.byName().get(name))
                                .map(problem -> Text.harmless(name + " " + problem))
                                .stream())
                .toList();
    }

    private static Optional<String> misfit(@Nullable Tensor given, @Nullable Tensor wanted) {
        if (given == null || wanted == null) {
            return Optional.of(given == null ? "is missing" : "is not in the model");
        }
        if (!given.shape().equals(wanted.shape())) {
            return Optional.of("has the shape " + given.shape() + ", and the model's has " + wanted.shape());
        }
        if (given.type() != wanted.type()) {
            return Optional.of("holds " + kind(given) + ", and the model's holds " + kind(wanted));
        }
        return isFinite(given) ? Optional.empty() : Optional.of("holds values that are not finite");
    }

    private static void refuse(List<String> problems) {
        if (!problems.isEmpty()) {
            throw new IllegalArgumentException(
                    "its tensors do not fit the model:\n  "
                            + problems.stream().limit(MOST_LISTED).collect(Collectors.joining("\n  "))
                            + (problems.size() > MOST_LISTED
                                    ? "\n  and " + (problems.size() - MOST_LISTED) + " more"
                                    : "")
                            + "\nUse the model that they were saved from, or list the tensors that start anew in model.weights.fresh.");
        }
    }

    private static void requireKnown(List<String> fresh, Tensors model) {
        Set<String> names = model.byName().keySet();
        for (String part : fresh) {
            if (names.stream().noneMatch(name -> isUnder(name, List.of(part)))) {
                throw new IllegalArgumentException(
                        "fresh lists '" + Text.harmless(part) + "', which is no tensor or module of the model. "
                                + Text.harmless(Spelling.suggest(part, names)));
            }
        }
    }

    /**
     * Groups the tensors that follow the seed and are yet equal. They are tied, or else copies of one layer, so a file
     * may well have other values for each.
     */
    private static List<List<String>> twins(Tensors seeded, Tensors reseeded) {
        Map<List<Tensor>, List<String>> groups = new LinkedHashMap<>();
        seeded.byName().forEach((name, tensor) -> {
            if (tensor.type() == DataType.F32 && !tensor.equals(reseeded.get(name))) {
                groups.computeIfAbsent(List.of(tensor, reseeded.get(name)), key -> new ArrayList<>())
                        .add(name);
            }
        });
        return groups.values().stream().filter(names -> names.size() > 1).toList();
    }

    /**
     * The values for twins of which only some are listed as fresh. A model loads tied names into one tensor, so the seed's
     * value under one of them would wipe the given value under another.
     */
    private static Map<String, Tensor> spareTied(
            List<List<String>> groups,
            Map<String, Tensor> given,
            Tensors seeded,
            List<String> fresh,
            List<String> notes) {
        Map<String, Tensor> spared = new TreeMap<>();
        for (List<String> twins : groups) {
            List<String> listed =
                    twins.stream().filter(name -> isUnder(name, fresh)).toList();
            List<String> kept =
                    twins.stream().filter(name -> !isUnder(name, fresh)).toList();
            // Kept twins with different values are copies of one layer.
            if (listed.isEmpty() || kept.isEmpty() || valuesOf(kept, given).size() > 1) {
                continue;
            }
            List<Tensor> values = valuesOf(twins, given);
            String names = String.join(", ", listed);
            String twin = kept.get(0);
            if (values.size() > 1) {
                notes.add(Text.harmless(names + " starts anew, and so may " + twin
                        + " if they are tied in the model, which starts them equal"));
            } else if (values.size() == 1
                    && misfit(values.get(0), seeded.get(twin)).isEmpty()) {
                twins.forEach(name -> spared.put(name, values.get(0)));
                notes.add(Text.harmless(names + " is taken to be tied to " + twin
                        + ", and keeps the given weights. To start both anew, list both in model.weights.fresh"));
            }
        }
        return spared;
    }

    private static List<Tensor> valuesOf(List<String> names, Map<String, Tensor> given) {
        return names.stream()
                .flatMap(name -> Stream.ofNullable(given.get(name)))
                .distinct()
                .toList();
    }

    private static String wrapper(Tensors saved, Tensors model) {
        String prefix = "";
        for (int depth = 0; depth < WRAPPERS.size(); depth++) {
            for (String wrapper : WRAPPERS) {
                if (allStartWith(saved, prefix + wrapper) && !allStartWith(model, wrapper)) {
                    prefix += wrapper;
                }
            }
        }
        return prefix;
    }

    private static boolean allStartWith(Tensors tensors, String prefix) {
        return tensors.byName().keySet().stream().allMatch(name -> name.startsWith(prefix));
    }

    private static boolean isUnder(String name, List<String> parts) {
        return parts.stream().anyMatch(part -> name.equals(part) || name.startsWith(part + "."));
    }

    private static boolean isFinite(Tensor tensor) {
        FloatBuffer values = tensor.data().asFloatBuffer();
        return tensor.type() != DataType.F32
                || IntStream.range(0, values.limit()).allMatch(index -> Float.isFinite(values.get(index)));
    }

    private static String kind(Tensor tensor) {
        return tensor.type() == DataType.F32 ? "real numbers" : "whole numbers";
    }
}

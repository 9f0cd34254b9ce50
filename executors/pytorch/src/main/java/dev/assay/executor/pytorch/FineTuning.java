package dev.assay.executor.pytorch;

import dev.assay.executor.InvalidModelException;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Records;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A {@code huggingface} job's {@code model} section, with its defaults.
 *
 * @param maxLength missing where the base decides
 * @param usualLength the tokens in a row of a usual batch, with its padding; missing where the owner has no rows
 * @param tokenizerClass the one that read those rows
 * @param lora the adapter's configuration in PEFT's own terms; missing if every weight trains
 */
record FineTuning(
        String task,
        @Nullable Integer maxLength,
        @Nullable Integer usualLength,
        @Nullable String tokenizerClass,
        int maxNewTokens,
        String dtype,
        boolean gradientCheckpointing,
        @Nullable Map<String, Object> lora) {
    static final String CAUSAL_LM = "causalLm";
    static final String TEXT_CLASSIFICATION = "textClassification";
    static final String IMAGE_CLASSIFICATION = "imageClassification";

    private static final List<String> SETTINGS =
            List.of("base", "revision", "task", "lora", "maxLength", "maxNewTokens", "dtype", "gradientCheckpointing");
    private static final List<String> LORA_SETTINGS =
            List.of("r", "alpha", "dropout", "targetModules", "modulesToSave");
    private static final int MOST_TOKENS = 1 << 20;

    static FineTuning of(Map<String, Object> definition) {
        Section model = new Section("model", definition).only("huggingface", SETTINGS, "usualLength", "tokenizerClass");
        String task = model.choice("task", CAUSAL_LM, TEXT_CLASSIFICATION, IMAGE_CLASSIFICATION);
        return new FineTuning(
                task,
                model.whole("maxLength", 2, MOST_TOKENS).orElse(null),
                model.whole("usualLength", 1, MOST_TOKENS).orElse(null),
                model.text("tokenizerClass").orElse(null),
                model.whole("maxNewTokens", 1, 1 << 16).orElse(64),
                model.choice("dtype", "float32", "bfloat16"),
                model.flag("gradientCheckpointing"),
                model.section("lora")
                        .map(lora -> lora(lora.only("huggingface", LORA_SETTINGS), task))
                        .orElse(null));
    }

    /** Refuses data of another kind than the task takes. */
    void requireFit(ModelSpec spec) {
        String problem =
                switch (task) {
                    case CAUSAL_LM ->
                        spec.records() == Records.UNLABELLED
                                ? null
                                : "causalLm learns from rows of text with no label. Remove data.label, or choose textClassification or imageClassification.";
                    case TEXT_CLASSIFICATION ->
                        spec.records() == Records.LABELLED
                                ? null
                                : "textClassification takes rows of text with a label, in JSONL, Parquet or CSV.";
                    default ->
                        spec.records() == null && spec.inputShape().size() == 3 && spec.tokens() == 0
                                ? null
                                : "imageClassification takes images: a folder with a folder for each class, or an array of them.";
                };
        if (problem != null) {
            throw new InvalidModelException("model.task", problem);
        }
        if (spec.exact() != null && !dtype.equals("float32")) {
            throw new InvalidModelException(
                    "model.dtype", "Exact arithmetic computes in float32. Remove this, or training.numerics.");
        }
    }

    /** Training and the saved adapter both take this, so that they cannot differ. */
    private static Map<String, Object> lora(Section lora, String task) {
        int rank = lora.whole("r", 1, 4096).orElse(8);
        List<String> targets = lora.texts("targetModules");
        Set<String> whole = new TreeSet<>(lora.texts("modulesToSave"));
        if (!task.equals(CAUSAL_LM)) {
            whole.addAll(List.of("classifier", "score"));
        }
        Map<String, Object> config = new TreeMap<>(Map.of(
                "peft_type",
                "LORA",
                "r",
                rank,
                "lora_alpha",
                lora.number(
                                "alpha",
                                alpha -> alpha > 0 && alpha <= Float.MAX_VALUE,
                                "a number above 0 that float32 can hold")
                        .orElse(2.0 * rank),
                "lora_dropout",
                lora.number("dropout", share -> share >= 0 && share < 1, "a number from 0 to below 1")
                        .orElse(0.0),
                "target_modules",
                targets.isEmpty() ? "all-linear" : targets));
        if (!whole.isEmpty()) {
            config.put("modules_to_save", List.copyOf(whole));
            // PEFT would otherwise adapt the first layer of a head, and then refuse to train that whole.
            String endings =
                    whole.stream().map(name -> name.replaceAll("\\W", "\\\\$0")).collect(Collectors.joining("|"));
            config.put("exclude_modules", ".*(" + endings + ")(\\..*)?");
        }
        if (!task.equals(IMAGE_CLASSIFICATION)) {
            config.put("task_type", task.equals(CAUSAL_LM) ? "CAUSAL_LM" : "SEQ_CLS");
        }
        return config;
    }
}

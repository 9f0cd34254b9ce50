package dev.assay.executor.pytorch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.executor.FileExecutor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The files with which {@code peft} or {@code transformers} loads what a job trained. */
final class SavedFineTuning {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String ADAPTER_CONFIG = "adapter_config.json";
    private static final String CONFIG = "config.json";
    private static final String TOKENIZER = "tokenizer_config.json";

    private SavedFineTuning() {}

    static FileExecutor.SavedModel of(FineTuning tuning, String baseName, Path base, List<String> classes)
            throws IOException {
        Map<String, byte[]> files = new TreeMap<>();
        try (Stream<Path> listed = Files.list(base)) {
            for (Path file : listed.toList()) {
                String name = String.valueOf(file.getFileName());
                if (!name.contains(".safetensors") && !name.equals(CONFIG)) {
                    files.put(name, Files.readAllBytes(file));
                }
            }
        }
        Map<String, Object> card = new TreeMap<>(Map.of(
                "base_model",
                baseName,
                "library_name",
                tuning.lora() == null ? "transformers" : "peft",
                "pipeline_tag",
                switch (tuning.task()) {
                    case FineTuning.CAUSAL_LM -> "text-generation";
                    case FineTuning.TEXT_CLASSIFICATION -> "text-classification";
                    default -> "image-classification";
                }));
        ObjectNode config = (ObjectNode) JSON.readTree(base.resolve(CONFIG).toFile());
        if (tuning.lora() == null) {
            // The loader would otherwise round the trained weights to the type that the base was saved in.
            config.put("dtype", "float32").remove("torch_dtype");
            files.put(CONFIG, bytes(tuning.task().equals(FineTuning.CAUSAL_LM) ? config : forClasses(config, classes)));
            return new FileExecutor.SavedModel("model.safetensors", files, List.of(ADAPTER_CONFIG), card);
        }
        if (tuning.tokenizerClass() != null) {
            // Beside an adapter there is no config.json, from which an older base's tokenizer is told.
            ObjectNode tokenizer = (ObjectNode) JSON.readTree(files.getOrDefault(TOKENIZER, "{}".getBytes(UTF_8)));
            tokenizer.putIfAbsent("tokenizer_class", tokenizer.textNode(tuning.tokenizerClass()));
            files.put(TOKENIZER, bytes(tokenizer));
        }
        ObjectNode adapter = JSON.valueToTree(tuning.lora());
        adapter.put("base_model_name_or_path", baseName)
                .put("inference_mode", true)
                // GPT-2 stores its matrices transposed. PEFT finds that out too, but with a warning.
                .put("fan_in_fan_out", config.path("model_type").asText().equals("gpt2"));
        files.put(ADAPTER_CONFIG, bytes(adapter));
        return new FileExecutor.SavedModel("adapter_model.safetensors", files, List.of(), card);
    }

    private static ObjectNode forClasses(ObjectNode config, List<String> classes) {
        List<String> outputs = classes.isEmpty() ? List.of("value") : classes;
        config.remove(List.of("architectures", "num_labels", "_num_labels", "problem_type"));
        ObjectNode names = config.putObject("id2label");
        ObjectNode indices = config.putObject("label2id");
        for (int index = 0; index < outputs.size(); index++) {
            names.put(Integer.toString(index), outputs.get(index));
            indices.put(outputs.get(index), index);
        }
        return config;
    }

    private static byte[] bytes(ObjectNode document) throws IOException {
        return (JSON.writerWithDefaultPrettyPrinter().writeValueAsString(document) + "\n").getBytes(UTF_8);
    }
}

package dev.assay.client.job;

import dev.assay.client.console.Console;
import dev.assay.dataset.ModelInputs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;

/** What an earlier job left of its model in an output folder, where it would pass for the model of a later job. */
record EarlierModel(Path folder) {
    private static final List<String> WEIGHTS =
            List.of(ModelInputs.MODEL_FILE, "adapter_model.safetensors", "adapter_config.json", ModelInputs.FILE);

    /** The names of its files. Ask before a job writes any. Without {@code inputs.json}, weights are the user's own. */
    List<String> files() throws IOException {
        if (!Files.exists(folder.resolve(ModelInputs.FILE))) {
            return List.of();
        }
        List<String> names = new ArrayList<>(WEIGHTS);
        for (String card : List.of(ModelCard.FILE, ModelCard.OTHER_FILE)) {
            if (ModelCard.isAt(folder.resolve(card))) {
                names.addAll(List.of(card, "config.json"));
            }
        }
        return names.stream()
                .distinct()
                .filter(name -> Files.exists(folder.resolve(name)))
                .toList();
    }

    /** Renames the files, since they may be the only copy. */
    void setAside(List<String> names) throws IOException {
        List<String> present = names.stream()
                .filter(name -> Files.exists(folder.resolve(name)))
                .toList();
        for (String name : present) {
            Files.move(folder.resolve(name), folder.resolve(name + ".old"), StandardCopyOption.REPLACE_EXISTING);
        }
        if (!present.isEmpty()) {
            Console.say("These files in that folder are an earlier job's, and now end in .old: "
                    + String.join(", ", present));
        }
    }
}

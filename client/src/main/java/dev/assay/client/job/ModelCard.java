package dev.assay.client.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.audit.text.StatusText;
import dev.assay.dataset.Manifest;
import dev.assay.workflow.blob.PackedFolder;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Markdown;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.JobStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The {@code README.md} beside a fine-tuned model, in the form that the Hugging Face hub shows. */
final class ModelCard {
    static final String FILE = "README.md";
    /** Where a README of the user's own is in the way. */
    static final String OTHER_FILE = "model-card.md";

    static final String MARK = "<!-- Written by Assay, which replaces this file. -->";

    private ModelCard() {}

    static boolean isAt(Path file) throws IOException {
        return Files.isRegularFile(file) && new String(Files.readAllBytes(file), UTF_8).contains(MARK);
    }

    static String of(Map<String, Object> metadata, JobSpec job, JobStatus result, Manifest data) {
        List<String> lines = new ArrayList<>(List.of("---"));
        // JSON is YAML, and keeps a name from being anything but a value.
        metadata.forEach((key, value) -> lines.add(key + ": " + new String(Json.bytes(value), UTF_8)));
        lines.addAll(List.of("---", "", MARK, "", "# " + Markdown.code(job.name()), ""));
        lines.add("Trained with Assay as job " + Markdown.code(result.id())
                + ". `assay audit audit.zip` checks the evidence beside this file.");
        lines.addAll(List.of("", "- Weights, SHA-256: `" + result.weightsSha256() + "`"));
        lines.add(
                job.isResident()
                        ? "- Data: it stayed on its sites"
                        : "- Data, SHA-256 of the parsed rows: `" + data.sha256() + "`");
        PackedFolder.in(job.model())
                .forEach(
                        (role, folder) -> lines.add("- Files of the " + role + ", SHA-256: `" + folder.sha256() + "`"));
        if (result.loss() != null) {
            lines.add("- Held-out loss: " + StatusText.loss(result.loss()));
        }
        if (result.accuracy() != null) {
            lines.add("- Held-out accuracy: " + StatusText.percent(result.accuracy()));
        }
        Map<String, Object> settings = new LinkedHashMap<>();
        settings.put("model", PackedFolder.without(job.model()));
        settings.put("classes", data.schema().classes());
        settings.put("training", job.training());
        settings.put("shards", job.shards());
        settings.put("aggregate", job.aggregate().type().key());
        lines.addAll(List.of("", "## Assurance", ""));
        lines.addAll(block(result.verification()));
        lines.addAll(List.of("", "## Settings", ""));
        lines.addAll(block(settings));
        return String.join("\n", lines) + "\n";
    }

    /** Indented, since no text can break out of that. */
    private static List<String> block(@Nullable Object value) {
        return Json.pretty(Objects.requireNonNullElse(value, Map.of()))
                .lines()
                .map(line -> "    " + line)
                .toList();
    }
}

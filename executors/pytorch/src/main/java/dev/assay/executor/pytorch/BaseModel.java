package dev.assay.executor.pytorch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds the files of a pretrained model, in a folder or on the Hugging Face hub. None of them is code or a pickle. */
final class BaseModel {
    private static final String KEY = "base";
    private static final String HUB_NAME = "\\w[\\w.-]*(/\\w[\\w.-]*)?";
    private static final List<String> TEXTS = List.of("*.json", "*.txt", "*.model", "*.jinja", "*.tiktoken");
    /** What an earlier job left beside its model. */
    private static final Set<String> NOT_THE_MODELS = Set.of("result.json", "inputs.json");

    private BaseModel() {}

    static Map<String, Path> files(Section model, Function<String, Path> paths, Supplier<Interpreter> python) {
        String named = model.text(KEY)
                .orElseThrow(() -> model.invalid(KEY, "Name the pretrained model, as in base: distilbert/distilgpt2."));
        Path local = model.path(KEY, paths).orElseThrow();
        if (!Files.isDirectory(local) && (Files.exists(local) || !named.matches(HUB_NAME))) {
            throw model.invalid(
                    KEY,
                    "There is no folder at " + local
                            + ", and that is no name on the hub. The path counts from the job file's folder.");
        }
        Path folder = Files.isDirectory(local) ? local : download(model, named, python.get());
        var wanted = FileSystems.getDefault().getPathMatcher("glob:{*.safetensors," + String.join(",", TEXTS) + "}");
        Map<String, Path> files = new TreeMap<>();
        try (Stream<Path> listed = Files.list(folder)) {
            listed.filter(file -> Files.isRegularFile(file) && wanted.matches(file.getFileName()))
                    .forEach(file -> files.put(String.valueOf(file.getFileName()), file));
        } catch (IOException e) {
            throw model.invalid(KEY, "Cannot read " + folder + ". Check its permissions.");
        }
        files.keySet().removeIf(name -> NOT_THE_MODELS.contains(name) || name.startsWith("."));
        if (files.keySet().stream().noneMatch(name -> name.endsWith(".safetensors"))) {
            throw model.invalid(
                    KEY,
                    named
                            + " has no weights in safetensors, and Assay loads no pickle. Save it with save_pretrained(), and name that folder.");
        }
        return files;
    }

    /** The hub's own client does it, with the owner's token and cache. It draws its progress on the terminal. */
    private static Path download(Section model, String name, Interpreter python) {
        List<String> command = new ArrayList<>(List.of(
                python.executable(),
                "-B",
                "-m",
                "assay_pytorch.hub",
                name,
                model.text("revision").orElse("main"),
                "model*.safetensors"));
        command.addAll(TEXTS);
        ProcessBuilder builder = OwnPrograms.command(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment()
                .putAll(Map.of(
                        "PYTHONPATH", Interpreter.ownCode(), "PYTHONUTF8", "1", "HF_HUB_DISABLE_TELEMETRY", "1"));
        try {
            Process process = builder.start();
            String said = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
            if (process.onExit().join().exitValue() != 0) {
                throw model.invalid(
                        KEY, "There is no folder of that name, and the hub did not give " + name + ": " + said);
            }
            return Path.of(said);
        } catch (IOException e) {
            throw model.invalid(KEY, "Cannot fetch " + name + ": " + e.getMessage());
        }
    }
}

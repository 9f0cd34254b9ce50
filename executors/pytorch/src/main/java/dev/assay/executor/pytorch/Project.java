package dev.assay.executor.pytorch;

import dev.assay.executor.FileExecutor;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A {@code pytorch} model whose code travels as a folder. A lone file is a folder of one. */
final class Project {
    static final String ROLE = "project";

    private final Section model;
    private final String file;

    Project(Map<String, Object> definition) {
        this.file = Definition.file(definition);
        this.model = new Section("model", definition);
    }

    Map<String, Map<String, Path>> files(Function<String, Path> paths, Supplier<Interpreter> python) {
        Path main = model.path("file", paths).orElseThrow();
        Definition.requireSource(file, main);
        Map<String, Path> code = model.path(ROLE, paths)
                .map(folder -> ProjectFolder.files(folder, paths.apply(".")))
                .orElseGet(() -> Map.of(nameInFolder(), main));
        if (!code.containsKey(nameInFolder())) {
            throw model.invalid(
                    "file",
                    file
                            + " is not among the project's files. Move it into model.project, and keep it out of .gitignore.");
        }
        Map<String, Map<String, Path>> folders = new TreeMap<>(Map.of(ROLE, code));
        model.path(Requirements.ROLE, paths).ifPresent(pinned -> {
            var unusedUnlessInvalid = Requirements.read(pinned);
            folders.put(Requirements.ROLE, Map.of(Requirements.FILE, pinned));
        });
        if (model.text(FileExecutor.BASE).isPresent()) {
            folders.put(FileExecutor.BASE, BaseModel.files(model, paths, python));
        }
        return folders;
    }

    /** What Python gets. */
    Map<String, Object> describe(Map<String, Path> folders) {
        return Map.of(
                "file", nameInFolder(),
                "arguments", model.values().getOrDefault("arguments", Map.of()),
                "isProject", model.text(ROLE).isPresent(),
                "folders",
                        folders.entrySet().stream()
                                .collect(Collectors.toMap(
                                        Map.Entry::getKey,
                                        folder -> folder.getValue().toString())));
    }

    private String nameInFolder() {
        Path main = Path.of(file).normalize();
        Optional<Path> folder = model.path(ROLE, Path::of).map(Path::normalize);
        if (folder.isPresent() && folder.get().isAbsolute() != main.isAbsolute()) {
            throw model.invalid(
                    "file", "Write it like model.project: both from the job file's folder, or both from the root.");
        }
        return String.valueOf(folder.map(root -> root.relativize(main)).orElse(main.getFileName()));
    }
}

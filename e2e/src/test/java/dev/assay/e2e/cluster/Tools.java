package dev.assay.e2e.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.bench.Command;
import dev.assay.executor.pytorch.RealTools;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Runs {@code tools.py}, which asks the programs that users put beside Assay. */
final class Tools {
    private Tools() {}

    static JsonNode ask(Path folder, Object... arguments) throws Exception {
        ProcessBuilder program = python(
                Stream.concat(Stream.of(Path.of("src/test/python/tools.py").toAbsolutePath()), Stream.of(arguments))
                        .toArray());
        return Command.run(program.directory(folder.toFile())).json();
    }

    static ProcessBuilder python(Object... arguments) {
        ProcessBuilder program = new ProcessBuilder(Stream.concat(Stream.of(RealTools.python()), Stream.of(arguments))
                .map(Object::toString)
                .toList());
        program.environment()
                .putAll(Map.of(
                        "MLFLOW_DISABLE_TELEMETRY",
                        "true",
                        "DO_NOT_TRACK",
                        "true",
                        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION",
                        "false"));
        return program;
    }
}

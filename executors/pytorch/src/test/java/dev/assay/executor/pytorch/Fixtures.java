package dev.assay.executor.pytorch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.executor.Optimizer;
import dev.assay.executor.process.Sandbox;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The models in {@code src/test/python}, and an executor for them. */
final class Fixtures {
    static final Path FOLDER = Path.of("src/test/python").toAbsolutePath();
    static final Optimizer ADAMW = new Optimizer(Optimizer.Type.ADAMW, 0, 0.1, 0.9, 0.999, 1e-8, 1);

    private Fixtures() {}

    static PyTorchExecutor executor(Sandbox sandbox) {
        return new PyTorchExecutor(RealPyTorch.python().toString(), sandbox);
    }

    static Map<String, Object> definition(String file, Map<String, Object> arguments) {
        return new PyTorchExecutor().inline(Map.of("file", file, "arguments", arguments), FOLDER::resolve);
    }

    /** Runs Python in the folder, and returns what it printed. */
    static String python(String input, String... arguments) throws IOException, InterruptedException {
        return python(Map.of(), input, arguments);
    }

    static String python(Map<String, String> environment, String input, String... arguments)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(RealPyTorch.python().toString(), "-B"));
        command.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(FOLDER.toFile()).redirectErrorStream(true);
        builder.environment()
                .put("PYTHONPATH", Path.of("src/main/python").toAbsolutePath().toString());
        builder.environment().putAll(environment);
        Process process = builder.start();
        try (OutputStream in = process.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        }
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(printed).isZero();
        return printed;
    }
}

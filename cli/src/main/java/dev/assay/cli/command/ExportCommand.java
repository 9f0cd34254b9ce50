package dev.assay.cli.command;

import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.option.Output;
import dev.assay.cli.option.PythonOption;
import dev.assay.client.console.ClientException;
import dev.assay.client.export.OnnxExport;
import dev.assay.client.home.EngineSetup;
import dev.assay.client.home.Home;
import dev.assay.client.job.JobHandle;
import dev.assay.crypto.AtomicFile;
import dev.assay.dataset.files.Excerpt;
import dev.assay.workflow.message.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code assay export}. */
@Command(
        name = "export",
        description = {
            "Write a job's model as one ONNX file.",
            "It takes raw columns, and gives labels and probabilities, or values."
        },
        footer = "assay export penguins-1 --onnx penguins.onnx")
public final class ExportCommand implements Callable<Integer> {
    private record Exported(String file, List<String> inputs, List<String> outputs) {}

    @Parameters(paramLabel = "ID", description = "The job's id, or a sweep's for its best job.")
    private String id = "";

    @Option(names = "--onnx", paramLabel = "FILE", required = true, description = "The file to write.")
    private Path file = Path.of("");

    @Mixin
    private PythonOption unusedPython = new PythonOption();

    @Mixin
    private Output output = new Output();

    @Override
    public Integer call() throws IOException {
        if (Files.isDirectory(file)) {
            throw ClientException.badInput("--onnx names a folder. Name a file, such as model.onnx.");
        }
        EngineSetup.defaultToPythonOf(Home.fromEnvironment());
        try (CommandConnection cluster = CommandConnection.existing()) {
            OnnxExport model = OnnxExport.of(JobHandle.findOrBest(cluster, id));
            Files.createDirectories(file.toAbsolutePath().getParent());
            AtomicFile.write(file.toAbsolutePath(), model.file().asReadOnlyByteBuffer());
            output.show(
                    new Exported(file.toString(), model.inputs(), model.outputs()),
                    "Wrote " + Text.harmless(file.toString()) + ". It takes " + Excerpt.of(model.inputs())
                            + ", and gives " + String.join(" and ", model.outputs()) + ".");
        }
        return 0;
    }
}

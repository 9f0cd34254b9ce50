package dev.assay.cli.command;

import dev.assay.cli.terminal.Output;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.console.ProgressBar;
import dev.assay.client.home.Home;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.reading.DatasetReader;
import dev.assay.dataset.reading.Summary;
import dev.assay.workflow.spec.InvalidJobException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code assay data inspect}. */
@Command(
        name = "inspect",
        description = "Show how a dataset is read. Each option is the job's data key of the same name.",
        abbreviateSynopsis = true,
        footer = {"assay data inspect penguins.csv --label species", "assay data inspect photos --image-size 32"})
public final class DataInspectCommand implements Callable<Integer> {
    @Parameters(paramLabel = "PATH", description = "A file or a folder.")
    private Path path = Path.of("");

    @Mixin
    private DataOptions options = new DataOptions();

    @Mixin
    private Output output = new Output();

    @Override
    public Integer call() throws IOException {
        Summary summary;
        try (ProgressBar bar = new ProgressBar()) {
            summary = DatasetReader.inspect(
                    path, options.spec(), Home.fromEnvironment().folder("scratch"), bar);
        } catch (InvalidDataException | InvalidJobException e) {
            throw ClientException.badInput(DataOptions.withFlags(String.valueOf(e.getMessage())));
        }
        summary.notes().forEach(note -> Console.say("note: " + DataOptions.withFlags(note)));
        output.show(summary, () -> DataText.print(summary));
        return 0;
    }
}

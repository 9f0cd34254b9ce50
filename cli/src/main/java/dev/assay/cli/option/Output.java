package dev.assay.cli.option;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.client.console.Console;
import dev.assay.workflow.message.Json;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** The {@code --json} option of a command that has a result, which goes to standard output in UTF-8. */
public final class Output {
    private static final PrintStream OUT = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);

    @Option(names = "--json", description = "Print the result as one JSON document.")
    private boolean json;

    public static void print(String line) {
        Console.flash("");
        OUT.println(line);
    }

    public void show(Object document, String forPeople) {
        show(document, () -> List.of(forPeople));
    }

    public void show(Object document, Supplier<List<String>> forPeople) {
        (json ? List.of(Json.pretty(document)) : forPeople.get()).forEach(Output::print);
    }
}

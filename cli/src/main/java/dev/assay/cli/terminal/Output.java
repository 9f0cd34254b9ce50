package dev.assay.cli.terminal;

import dev.assay.client.console.Console;
import dev.assay.workflow.message.Json;
import picocli.CommandLine.Option;

/** The {@code --json} option of a command that has a result. */
public final class Output {
    @Option(names = "--json", description = "Print the result as one JSON document.")
    private boolean json;

    public void show(Object document, Runnable forPeople) {
        if (json) {
            Console.print(Json.pretty(document));
        } else {
            forPeople.run();
        }
    }
}

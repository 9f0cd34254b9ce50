package dev.assay.cli.command;

import static java.util.Objects.requireNonNull;

import dev.assay.client.console.Console;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code assay completion}. */
@Command(
        name = "completion",
        description = {
            "Print a script that completes commands and options.",
            "It serves bash and zsh. Put the example into the shell's start-up file."
        },
        footer = "source <(assay completion)")
public final class CompletionCommand implements Callable<Integer> {
    enum Dialect {
        BASH,
        ZSH;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Parameters(paramLabel = "bash|zsh", arity = "0..1", description = "Both get the same script.")
    private Dialect unusedDialect = Dialect.BASH;

    @CommandLine.Spec
    private CommandLine.Model.@Nullable CommandSpec command;

    @Override
    public Integer call() {
        Console.print(AutoComplete.bash("assay", requireNonNull(command).root().commandLine()));
        return 0;
    }
}

package dev.assay.cli.command;

import picocli.CommandLine.Command;

/** {@code assay data}. */
@Command(
        name = "data",
        description = "Look at datasets.",
        subcommands = {DataInspectCommand.class, DataListCommand.class},
        footer = "assay data inspect penguins.csv --label species")
public final class DataCommand {}

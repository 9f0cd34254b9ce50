package dev.assay.cli.command;

import dev.assay.cli.cluster.LocalCluster;
import dev.assay.cli.terminal.Output;
import dev.assay.client.console.Console;
import dev.assay.client.home.Home;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code assay down}. */
@Command(
        name = "down",
        description = {"Stop the local cluster.", "Its state stays, and running jobs go on with 'assay up'."},
        footer = "assay down")
public final class DownCommand implements Callable<Integer> {
    @Mixin
    private Output output = new Output();

    @Override
    public Integer call() throws IOException {
        boolean stopped = new LocalCluster(Home.fromEnvironment()).down();
        output.show(
                Map.of("stopped", stopped),
                () -> Console.print(stopped ? "The cluster is down." : "No cluster was up."));
        return 0;
    }
}

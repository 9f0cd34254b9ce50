package dev.assay.cli.command;

import dev.assay.cli.doctor.Doctor;
import dev.assay.cli.doctor.Finding;
import dev.assay.cli.terminal.Output;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.home.EngineSetup;
import dev.assay.client.home.Home;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code assay doctor}. */
@Command(
        name = "doctor",
        description = {
            "Say what is installed, what is missing and how to get it.",
            "It fails only for what stops jobs from running."
        },
        footer = {"assay doctor", "assay doctor --python venv/bin/python --device cuda"})
public final class DoctorCommand implements Callable<Integer> {
    @Mixin
    private NumericsOptions numerics = new NumericsOptions();

    @Mixin
    private Output output = new Output();

    private record Examined(boolean ready, List<Finding> checks) {}

    @Override
    public Integer call() throws IOException {
        Home home = Home.fromEnvironment();
        EngineSetup.defaultToPythonOf(home);
        List<Finding> findings = new Doctor(home, numerics.numerics()).examine();
        boolean ready = findings.stream().noneMatch(finding -> finding.status() == Finding.Status.BROKEN);
        output.show(new Examined(ready, findings), () -> {
            Console.table(findings.stream()
                    .map(finding -> List.of(finding.status().key(), finding.name(), finding.detail()))
                    .toList());
            Console.print(ready ? "Assay can run here." : "Mend what is broken, and Assay can run here.");
        });
        return ready ? 0 : ClientException.FAILED;
    }
}

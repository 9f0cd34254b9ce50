package dev.assay.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.assay.audit.Audit;
import dev.assay.audit.AuditException;
import dev.assay.audit.Bundle;
import dev.assay.audit.BundleFile;
import dev.assay.audit.report.Report;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.terminal.Output;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.home.WholeFile;
import dev.assay.client.job.JobHandle;
import dev.assay.client.job.OutputFolder;
import dev.assay.workflow.message.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code assay report}. */
@Command(
        name = "report",
        description = {
            "Write a job's report.html and rounds.csv.",
            "The job may still be running. A bundle is audited first, and needs no cluster."
        },
        footer = {"assay report digits-1 --out out", "assay report audit.zip --out digits.html"})
public final class ReportCommand implements Callable<Integer> {
    @Parameters(paramLabel = "ID|BUNDLE", description = "A job's id, or an audit.zip.")
    private String subject = "";

    @Option(
            names = "--out",
            paramLabel = "DIR|FILE.html",
            description = "The folder (default: this one), or a file for the page alone.")
    private Path out = Path.of(".");

    @Mixin
    private Output output = new Output();

    private record Written(String report, @Nullable String rounds) {}

    @Override
    public Integer call() throws IOException {
        boolean pageAlone = out.toString().matches("(?is).*\\.html?") && !Files.isDirectory(out);
        OutputFolder folder =
                new OutputFolder(pageAlone ? requireNonNull(out.toAbsolutePath().getParent()) : out);
        Optional<Path> bundle = AuditCommand.bundleNamed(subject);
        Report report = bundle.isPresent() ? ofBundle(bundle.get()) : ofJob();
        folder.requireWritable();
        if (pageAlone) {
            WholeFile.write(out.toAbsolutePath(), report.html().getBytes(UTF_8));
        }
        List<String> files = (pageAlone
                        ? Stream.of(out)
                        : folder.write(report).stream().map(out::resolve))
                .map(file -> file.normalize().toString())
                .toList();
        output.show(
                new Written(files.get(0), pageAlone ? null : files.get(1)),
                () -> Console.print("Wrote " + Text.harmless(String.join(" and ", files))));
        return 0;
    }

    private Report ofJob() throws IOException {
        try (CommandConnection access = CommandConnection.existing()) {
            return JobHandle.find(access, subject).report();
        }
    }

    private static Report ofBundle(Path file) throws IOException {
        try {
            Bundle bundle = BundleFile.read(file);
            return Report.of(Audit.check(bundle, null).result(), bundle.histories(), List.of());
        } catch (AuditException e) {
            throw ClientException.failed("the audit FAILED, so there is no report: " + e.getMessage());
        }
    }
}

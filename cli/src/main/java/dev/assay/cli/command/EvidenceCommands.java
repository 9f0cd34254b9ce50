package dev.assay.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.assay.audit.Audit;
import dev.assay.audit.AuditException;
import dev.assay.audit.AuditResult;
import dev.assay.audit.Bundle;
import dev.assay.audit.BundleFile;
import dev.assay.audit.ChainCheck;
import dev.assay.audit.Recomputation;
import dev.assay.audit.RequestAudit;
import dev.assay.audit.RequestAuditResult;
import dev.assay.audit.report.Report;
import dev.assay.audit.report.SweepReport;
import dev.assay.audit.text.Shell;
import dev.assay.cli.cluster.ChainAccess;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.option.NumericsOptions;
import dev.assay.cli.option.Output;
import dev.assay.client.connection.Connection;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.home.Home;
import dev.assay.client.job.JobHandle;
import dev.assay.client.job.OutputFolder;
import dev.assay.client.job.RequestHandle;
import dev.assay.client.job.SweepHandle;
import dev.assay.client.packing.CheckedJob;
import dev.assay.client.packing.JobFile;
import dev.assay.crypto.AtomicFile;
import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Sha256;
import dev.assay.evm.Chain;
import dev.assay.evm.ChainSettings;
import dev.assay.executor.ModelException;
import dev.assay.store.BadBlobException;
import dev.assay.workflow.message.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that read a job's evidence, from the cluster or from a bundle. */
public final class EvidenceCommands {
    private record Failure(boolean passed, String error) {}

    private record Written(String report, @Nullable String rounds) {}

    private record Key(Sha256 fingerprint, PublicIdentity keys) {}

    private EvidenceCommands() {}

    @Command(
            description = {
                "Check the evidence of a job or a request for predictions.",
                "A bundle needs no cluster, no secret and no native library."
            },
            footer = {
                "assay audit digits-1",
                "assay audit out/audit.zip --recompute --data digits.csv",
                "assay audit labels.zip --predictions labels.csv"
            })
    static void audit(
            @Parameters(paramLabel = "ID|BUNDLE", description = "The id of one that has ended, or its bundle.")
                    String subject,
            @Option(
                            names = "--owner",
                            paramLabel = "FINGERPRINT",
                            description = "Fail unless this owner signed it; see 'assay key'.")
                    @Nullable
                    String owner,
            @Option(names = "--recompute", description = "Also train again from the data, and compare the bits.")
                    boolean recompute,
            @Option(
                            names = "--data",
                            paramLabel = "PATH",
                            description = "Recompute from these files, not from the owner's store.")
                    @Nullable
                    Path data,
            @Option(
                            names = "--job",
                            paramLabel = "FILE",
                            description =
                                    "With --data: the job file, for the model's code or base, which no bundle holds.")
                    @Nullable
                    Path job,
            @Option(
                            names = "--predictions",
                            paramLabel = "PATH",
                            description = "Fail unless this file or folder is the request's output.")
                    @Nullable
                    Path predictions,
            @Option(
                            names = "--chain",
                            description = "Also check the chain's events. It is the default where $" + ChainSettings.RPC
                                    + " is set.")
                    boolean askChain,
            @Mixin NumericsOptions numerics,
            @Mixin Output output)
            throws IOException {
        if (data != null && !recompute) {
            throw ClientException.badInput("--data goes with --recompute.");
        }
        if (job != null && data == null) {
            throw ClientException.badInput("--job goes with --recompute and --data.");
        }
        if (predictions != null && !Files.exists(predictions)) {
            throw ClientException.badInput(
                    "--predictions: there is nothing at " + Text.harmless(predictions.toString()) + ".");
        }
        Sha256 pinned = owner == null ? null : fingerprint(owner);
        boolean isBundle = isBundle(subject);
        try (CommandConnection ofJob = isBundle ? null : CommandConnection.existing()) {
            Bundle bundle = ofJob == null
                    ? BundleFile.read(Path.of(subject))
                    : RequestHandle.unlessAJob(ofJob, subject)
                            .map(RequestHandle::bundle)
                            .orElseGet(() -> JobHandle.find(ofJob, subject).bundle());
            Sha256 expected = pinned == null && !isBundle ? bundle.owner().fingerprint() : pinned;
            if (bundle.isRequest()) {
                if (recompute) {
                    throw ClientException.badInput(
                            "--recompute trains a job again, and this is a request for predictions. Leave it out.");
                }
                auditRequest(bundle, expected, predictions, askChain, output);
                return;
            }
            if (predictions != null) {
                throw ClientException.badInput("--predictions goes with a request for predictions, and this is a job.");
            }
            AuditResult offline = Audit.check(bundle, expected);
            AuditResult checked = asksChain(offline.chain(), askChain) ? offline.afterAsking(chain()) : offline;
            if (job != null) {
                // Checking it leaves its files where they are found by their hash.
                new CheckedJob(Home.fromEnvironment(), new JobFile(job), data, false).close();
            }
            if (recompute) {
                recompute(bundle, numerics, data, ofJob);
            }
            AuditResult result = recompute ? checked.afterRecomputing() : checked;
            output.show(result, result::lines);
        } catch (AuditException e) {
            output.show(new Failure(false, String.valueOf(e.getMessage())), List::of);
            throw ClientException.failed("the audit FAILED: " + e.getMessage());
        }
    }

    @Command(
            description = {
                "Write a job's report.html and rounds.csv.",
                "The job may still be running. A bundle is audited first, and needs no cluster."
            },
            footer = {"assay report digits-1 --out out", "assay report audit.zip --out digits.html"})
    static void report(
            @Parameters(paramLabel = "ID|BUNDLE", description = "The id of a job or a sweep, or an audit.zip.")
                    String subject,
            @Option(
                            names = "--out",
                            paramLabel = "DIR|FILE.html",
                            defaultValue = ".",
                            description = "The folder (default: this one), or a file for the page alone.")
                    Path out,
            @Mixin Output output)
            throws IOException {
        boolean pageAlone = out.toString().matches("(?is).*\\.html?") && !Files.isDirectory(out);
        OutputFolder folder =
                new OutputFolder(pageAlone ? requireNonNull(out.toAbsolutePath().getParent()) : out);
        Report report = reportOn(subject);
        folder.requireWritable();
        if (pageAlone) {
            AtomicFile.write(out.toAbsolutePath(), report.html().getBytes(UTF_8));
        }
        List<String> files = (pageAlone
                        ? Stream.of(out)
                        : folder.write(report).stream().map(out::resolve))
                .map(file -> file.normalize().toString())
                .toList();
        output.show(
                new Written(files.get(0), pageAlone ? null : files.get(1)),
                "Wrote " + Text.harmless(String.join(" and ", files)));
    }

    @Command(description = "Print the owner's fingerprint, for an auditor to pin.", footer = "assay key")
    static void key(@Mixin Output output) throws IOException {
        PublicIdentity owner = Home.fromEnvironment().owner().publicIdentity();
        output.show(new Key(owner.fingerprint(), owner), owner.fingerprint().hex());
    }

    private static void auditRequest(
            Bundle bundle, @Nullable Sha256 owner, @Nullable Path predictions, boolean askChain, Output output)
            throws IOException {
        RequestAuditResult offline = RequestAudit.check(bundle, owner);
        RequestAuditResult checked = asksChain(offline.chain(), askChain) ? offline.afterAsking(chain()) : offline;
        RequestAuditResult result = predictions == null ? checked : checked.afterComparing(predictions);
        output.show(result, result::lines);
    }

    private static boolean asksChain(@Nullable ChainCheck cheques, boolean asked) {
        if (asked && cheques == null) {
            throw ClientException.badInput("--chain goes with pay in tokens, and this has none.");
        }
        return asked
                || (cheques != null
                        && !System.getenv().getOrDefault(ChainSettings.RPC, "").isBlank());
    }

    private static Chain chain() {
        return new Chain(new ChainAccess(Home.fromEnvironment(), null).settings());
    }

    /** From the files if there are any, and else from the store, to which the caller may have a connection. */
    private static void recompute(
            Bundle bundle, NumericsOptions numerics, @Nullable Path data, @Nullable Connection open)
            throws IOException {
        try (Connection opened = data == null && open == null ? CommandConnection.existing() : null) {
            Recomputation again = new Recomputation(bundle, numerics.startEngines(), Console::say);
            if (data != null) {
                again.fromFiles(data);
            } else {
                again.fromStore(requireNonNullElse(open, opened).vault());
            }
        } catch (BadBlobException e) {
            throw ClientException.badInput(
                    "the store no longer has the job's packed data, which 'assay gc' frees. Name the data's files with --data PATH.");
        } catch (ModelException e) {
            throw ClientException.failed("the model failed: " + Text.passage(e.getMessage()));
        }
    }

    private static Report reportOn(String subject) throws IOException {
        if (!isBundle(subject)) {
            try (CommandConnection cluster = CommandConnection.existing()) {
                return SweepHandle.find(cluster, subject)
                        .map(sweep -> SweepReport.of(sweep.result(sweep.status())))
                        .orElseGet(() -> JobHandle.find(cluster, subject).report());
            }
        }
        try {
            Bundle bundle = BundleFile.read(Path.of(subject));
            if (bundle.isRequest()) {
                throw ClientException.badInput(
                        "this is the bundle of a request for predictions, and only a job has a report. 'assay audit "
                                + Shell.word(subject) + "' gives its account.");
            }
            return Report.of(Audit.check(bundle, null).result(), bundle.histories(), List.of());
        } catch (AuditException e) {
            throw ClientException.failed("the audit FAILED, so there is no report: " + e.getMessage());
        }
    }

    /** Whether the argument names a file, and not a job. */
    private static boolean isBundle(String subject) {
        boolean isFile = Files.isRegularFile(Path.of(subject));
        if (!isFile && subject.endsWith(".zip")) {
            throw ClientException.badInput("there is no bundle at " + Text.harmless(subject)
                    + ". Name an audit.zip, or the id of a job or a request.");
        }
        return isFile;
    }

    private static Sha256 fingerprint(String owner) {
        try {
            return new Sha256(owner.toLowerCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw ClientException.badInput(
                    "--owner takes the 64 hexadecimal digits that 'assay key' prints for the owner.");
        }
    }
}

package dev.assay.cli.command;

import static java.util.Objects.requireNonNull;

import dev.assay.audit.Audit;
import dev.assay.audit.AuditException;
import dev.assay.audit.AuditResult;
import dev.assay.audit.Bundle;
import dev.assay.audit.BundleFile;
import dev.assay.audit.Recomputation;
import dev.assay.audit.text.Shell;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.terminal.Output;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.job.JobHandle;
import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Sha256;
import dev.assay.executor.ModelException;
import dev.assay.store.BadBlobException;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.message.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code assay audit}. */
@Command(
        name = "audit",
        description = {"Check a job's evidence.", "A bundle needs no cluster, no secret and no native library."},
        footer = {"assay audit digits-1", "assay audit out/audit.zip --recompute --data digits.csv"})
public final class AuditCommand implements Callable<Integer> {
    @Parameters(paramLabel = "ID|BUNDLE", description = "An ended job's id, or an audit.zip.")
    private String subject = "";

    @Option(
            names = "--owner",
            paramLabel = "FINGERPRINT",
            description = "Fail unless this owner signed it; see 'assay key'.")
    private @Nullable String owner;

    @Option(names = "--recompute", description = "Also train again from the data, and compare the bits.")
    private boolean recompute;

    @Option(
            names = "--data",
            paramLabel = "PATH",
            description = "Recompute from these files, not from the owner's store.")
    private @Nullable Path data;

    @Mixin
    private NumericsOptions numerics = new NumericsOptions();

    @Mixin
    private Output output = new Output();

    private record Failure(boolean passed, String error) {}

    @Override
    public Integer call() throws IOException {
        if (data != null && !recompute) {
            throw ClientException.badInput("--data goes with --recompute.");
        }
        Sha256 pinned = pinned();
        try {
            AuditResult account = bundleNamed(subject).isPresent() ? auditBundle(pinned) : auditJob(pinned);
            output.show(account, () -> account.lines().forEach(Console::print));
            return 0;
        } catch (AuditException e) {
            String finding = String.valueOf(e.getMessage());
            output.show(new Failure(false, finding), () -> {});
            throw ClientException.failed("the audit FAILED: " + finding);
        } catch (ModelException e) {
            throw ClientException.failed("the model failed: " + Text.passage(e.getMessage()));
        }
    }

    private AuditResult auditBundle(@Nullable Sha256 pinned) throws IOException {
        Bundle bundle = BundleFile.read(Path.of(subject));
        AuditResult account = Audit.check(bundle, pinned);
        if (recompute && data == null) {
            try (CommandConnection access = CommandConnection.existing()) {
                return recomputed(account, bundle, access);
            }
        }
        return recomputed(account, bundle, null);
    }

    private AuditResult auditJob(@Nullable Sha256 pinned) throws IOException {

        try (CommandConnection access = CommandConnection.existing()) {
            JobEntry entry = JobHandle.find(access, subject).entry();
            if (entry.ending() == null
                    && !new JobHandle(access, entry).status().state().ended()) {
                throw ClientException.badInput(
                        "the job is still running. 'assay result " + Shell.word(subject) + "' waits for its end.");
            }
            ArchivedJob job = access.jobs().awaitArchive(entry);
            PublicIdentity self = access.owner().publicIdentity();
            Bundle bundle = Bundle.of(self, job.result(), access.jobs().histories(job));
            return recomputed(Audit.check(bundle, pinned == null ? self.fingerprint() : pinned), bundle, access);
        }
    }

    private AuditResult recomputed(AuditResult account, Bundle bundle, @Nullable CommandConnection access)
            throws IOException {
        if (!recompute) {
            return account;
        }
        Recomputation again = new Recomputation(bundle, numerics.startEngines(), Console::say);
        if (data != null) {
            again.fromFiles(data);
        } else {
            try {
                again.fromStore(requireNonNull(access).vault());
            } catch (BadBlobException e) {
                throw ClientException.badInput(
                        "the store no longer has the job's packed data, which 'assay gc' frees. Name the data's files with --data PATH.");
            }
        }
        return account.afterRecomputing();
    }

    private @Nullable Sha256 pinned() {
        try {
            return owner == null ? null : new Sha256(owner.toLowerCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw ClientException.badInput(
                    "--owner takes the 64 hexadecimal digits that 'assay key' prints for the owner.");
        }
    }

    /** The bundle that a command's argument names, or nothing if it names a job. */
    static Optional<Path> bundleNamed(String argument) {
        boolean isFile = Files.isRegularFile(Path.of(argument));
        if (!isFile && argument.endsWith(".zip")) {
            throw ClientException.badInput(
                    "there is no bundle at " + Text.harmless(argument) + ". Name an audit.zip, or a job's id.");
        }
        return isFile ? Optional.of(Path.of(argument)) : Optional.empty();
    }
}

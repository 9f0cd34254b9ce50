package dev.assay.cli.option;

import dev.assay.activities.host.Conditions;
import dev.assay.cli.cluster.ChainAccess;
import dev.assay.client.console.ClientException;
import dev.assay.compute.model.Engines;
import dev.assay.evm.PayeeAccount;
import dev.assay.executor.Spelling;
import dev.assay.host.Policy;
import dev.assay.host.TokenPolicy;
import dev.assay.workflow.inference.Readiness;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options by which an operator says what a host may do. */
public final class PolicyOptions {
    private static final String SLOT_VARIABLE = "TRAINING_SLOT_LOCK";

    @Option(
            names = "--executors",
            paramLabel = "NAME",
            split = ",",
            description = "The executors to allow. Default: all but those that run the owner's code, such as pytorch.")
    private List<String> executors = new ArrayList<>();

    @Option(
            names = "--slot-lock",
            paramLabel = "FILE",
            description =
                    "Share the device with whoever else locks this file with flock. Default: $" + SLOT_VARIABLE + ".")
    private @Nullable Path slotLock;

    @Option(
            names = "--max-model-size",
            paramLabel = "SIZE",
            converter = Quantities.Bytes.class,
            description = "Decline jobs whose weights are larger, such as 500M.")
    private long largestModelBytes = Conditions.NONE.largestModelBytes();

    @Option(
            names = "--min-price",
            paramLabel = "CREDITS",
            description = "Decline jobs that pay less for each TFLOP, and so all free ones.")
    private double lowestPrice;

    @Option(
            names = "--rivals",
            paramLabel = "NAME",
            split = ",",
            description = "Skip or drop a request for predictions that one of these hosts holds.")
    private List<HostName> rivals = new ArrayList<>();

    @Option(
            names = "--auto-withdraw",
            paramLabel = "CREDITS",
            arity = "0..1",
            fallbackValue = "1",
            description = "Withdraw the balance whenever it has reached this (default: 1).")
    private @Nullable Long withdrawFrom;

    @Option(
            names = "--cache-size",
            paramLabel = "SIZE",
            converter = Quantities.Bytes.class,
            description = "Disk for encrypted chunks (default: 2G).")
    private long cacheBytes = Policy.DEFAULT.cacheBytes();

    @Option(
            names = "--model-cache-size",
            paramLabel = "SIZE",
            converter = Quantities.Bytes.class,
            description = "Disk for models' files, such as a pretrained base (default: 20G).")
    private long modelCacheBytes = Policy.DEFAULT.modelCacheBytes();

    @Option(
            names = "--checkpoint-memory",
            paramLabel = "SIZE",
            converter = Quantities.Bytes.class,
            description = "Memory for the checkpoints of tasks that take under a second (default: 128M).")
    private long checkpointBytes = Policy.DEFAULT.checkpointBytes();

    @Option(
            names = "--install-packages",
            description = "Install Python, PyTorch and the wheels that a job pins, where they are missing.")
    private boolean installPackages;

    @Option(names = "--keep-data", description = "Keep a job's decrypted data after the job has ended.")
    private boolean keepData;

    @Option(names = "--tokens-only", description = "Decline jobs that do not pay on a chain.")
    private boolean tokensOnly;

    @Option(
            names = "--max-unpaid",
            paramLabel = "CREDITS",
            description = "Decline jobs on a chain whose cheques may lag its work by more than this.")
    private long mostUnpaid = Long.MAX_VALUE;

    /** A local cluster's hosts have accounts only on its own chain, whose token is worth nothing. */
    public TokenPolicy tokens(ChainAccess chain, boolean local) {
        if (mostUnpaid < 0) {
            throw ClientException.badInput("--max-unpaid takes a whole number of 0 or more.");
        }
        Supplier<PayeeAccount> account = chain.lazily(settings -> PayeeAccount.open(settings));
        if (tokensOnly || ChainAccess.hasKeystore()) {
            var unusedUnlessWrong = account.get();
        }
        return new TokenPolicy(account, mostUnpaid, local);
    }

    public Policy policy() {
        if (!Double.isFinite(lowestPrice) || lowestPrice < 0 || (withdrawFrom != null && withdrawFrom < 1)) {
            throw ClientException.badInput(
                    "--min-price takes a number of 0 or more, and --auto-withdraw a whole number above 0.");
        }
        if (rivals.size() > Readiness.MOST_RIVALS) {
            throw ClientException.badInput("--rivals takes up to " + Readiness.MOST_RIVALS + " names.");
        }
        String named = System.getenv().getOrDefault(SLOT_VARIABLE, "");
        Path lock = slotLock != null || named.isEmpty() ? slotLock : Path.of(named);
        try {
            if (lock != null) {
                Policy.requireUsableLock(lock);
            }
        } catch (IOException e) {
            throw ClientException.badInput(String.valueOf(e.getMessage()));
        }
        return new Policy(
                lock,
                new Conditions(largestModelBytes, lowestPrice, List.copyOf(rivals), tokensOnly),
                cacheBytes,
                keepData,
                withdrawFrom,
                modelCacheBytes,
                checkpointBytes);
    }

    public boolean installsPackages() {
        return installPackages;
    }

    /** The installed executors that this host allows. */
    public Engines allowed(Engines installed) {
        for (String name : executors) {
            if (!installed.names().contains(name)) {
                throw ClientException.badInput("--executors: unknown executor '" + Text.harmless(name) + "'. "
                        + Spelling.suggest(name, installed.names()));
            }
        }
        return new Engines(
                installed.names().stream()
                        .map(installed::executor)
                        .filter(executor ->
                                executors.isEmpty() ? !executor.runsOwnersCode() : executors.contains(executor.name()))
                        .toList(),
                installed.numerics());
    }
}

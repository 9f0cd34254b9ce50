package dev.assay.cli.command;

import dev.assay.activities.registry.LedgerClient;
import dev.assay.audit.text.StatusText;
import dev.assay.audit.text.TextTable;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.hosting.HostAccount;
import dev.assay.cli.option.Output;
import dev.assay.client.connection.Connection;
import dev.assay.client.console.ClientException;
import dev.assay.client.home.Home;
import dev.assay.client.job.JobHandle;
import dev.assay.client.job.SweepHandle;
import dev.assay.crypto.CryptoException;
import dev.assay.host.Membership;
import dev.assay.workflow.ledger.Accounts;
import dev.assay.workflow.ledger.Books;
import dev.assay.workflow.ledger.Entry;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.ledger.Receipt;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code assay credits}. */
@Command(
        name = "credits",
        description = {
            "Add, deposit and withdraw credits.",
            "They are whole numbers, and real money only for a job that pays on a chain."
        },
        footer = {"assay credits add 1000", "assay credits deposit digits-1 100"})
public final class CreditsCommand {
    private static final String ID_HELP = "A request that is made again with the same id counts once.";

    private record Balances(
            long owner,
            Map<String, Long> escrow,
            Map<String, Long> hosts,
            long withdrawn,
            long issued,
            @Nullable Long fromChain) {}

    private record HostBalance(HostName host, long balance) {}

    @Command(description = "Make credits for the owner.", footer = "assay credits add 1000")
    void add(
            @Parameters(paramLabel = "CREDITS") long credits,
            @Option(names = "--id", paramLabel = "ID", description = ID_HELP) @Nullable String id,
            @Mixin Output output)
            throws IOException {
        try (CommandConnection cluster = CommandConnection.starting(0)) {
            long balance = ledger(cluster).issue(funding(credits, id));
            output.show(Map.of("owner", balance), "The owner has " + StatusText.count(balance, "credit") + ".");
        }
    }

    @Command(
            description = "Move the owner's credits into a job's escrow.",
            footer = "assay credits deposit digits-1 100")
    void deposit(
            @Parameters(index = "0", paramLabel = "ID", description = "The id of a job or a sweep.") String job,
            @Parameters(index = "1", paramLabel = "CREDITS") long credits,
            @Option(names = "--id", paramLabel = "ID", description = ID_HELP) @Nullable String id,
            @Mixin Output output)
            throws IOException {
        try (CommandConnection cluster = CommandConnection.existing()) {
            long deposited = SweepHandle.find(cluster, job)
                    .map(sweep -> sweep.deposit(funding(credits, id)))
                    .orElseGet(() -> JobHandle.find(cluster, job).deposit(funding(credits, id)));
            output.show(
                    Map.of("deposited", deposited),
                    Text.harmless(job) + " has " + StatusText.count(deposited, "credit") + " in escrow.");
        }
    }

    @Command(
            description = "Show every account; on a host's machine, that host's.",
            footer = "assay credits balance --host host-1")
    void balance(
            @Option(names = "--host", paramLabel = "NAME", description = "Only this host's.") @Nullable HostName host,
            @Mixin Output output)
            throws IOException {
        Home home = Home.fromEnvironment();
        if (!home.hasOwner()
                || (host != null && Membership.read(home.host(host)).isPresent())) {
            try (HostAccount account = new HostAccount(home, host)) {
                show(new HostBalance(account.name(), account.look().balance()), output);
            }
            return;
        }
        try (CommandConnection cluster = CommandConnection.existing()) {
            Books.Saved books = ledger(cluster).books();
            if (host == null) {
                show(balances(books), output);
            } else {
                var unusedUnlessUnknown = cluster.standing(host);
                show(new HostBalance(host, books.balance(Accounts.host(host))), output);
            }
        }
    }

    @Command(
            description = "On a host's machine: take its credits out, for a receipt that the owner signs.",
            footer = "assay credits withdraw 50")
    void withdraw(
            @Parameters(paramLabel = "CREDITS", arity = "0..1", description = "Default: all.") @Nullable Long credits,
            @Option(names = "--host", paramLabel = "NAME", description = "Which of this machine's hosts.") @Nullable
                    HostName host,
            @Mixin Output output)
            throws IOException {
        try (HostAccount account = new HostAccount(Home.fromEnvironment(), host)) {
            Receipt receipt = account.withdraw(credits);
            output.show(
                    receipt,
                    account.name() + " has withdrawn "
                            + StatusText.count(receipt.withdrawal().credits(), "credit") + ". The receipt is "
                            + account.file(receipt));
        }
    }

    @Command(
            description = "Check a receipt's signature. It needs no cluster.",
            footer = "assay credits receipt receipt.json")
    void receipt(@Parameters(paramLabel = "FILE") Path file, @Mixin Output output) {
        Receipt receipt;
        try {
            receipt = Json.MAPPER.readValue(file.toFile(), Receipt.class);
            receipt.verify();
        } catch (CryptoException e) {
            throw ClientException.failed(Text.harmless(file.toString()) + ": the owner's signature is not valid.");
        } catch (IOException | RuntimeException e) {
            throw ClientException.badInput(Text.harmless(file.toString())
                    + " cannot be read as a receipt. Name a file that 'assay credits withdraw' wrote.");
        }
        output.show(
                receipt,
                "The owner " + receipt.owner().fingerprint() + " has signed that "
                        + receipt.withdrawal().host() + " withdrew "
                        + StatusText.count(receipt.withdrawal().credits(), "credit") + " at "
                        + Instant.ofEpochMilli(receipt.epochMillis()) + ".");
    }

    @Command(
            description = "Print every entry of the ledger as CSV.",
            footer = "assay credits statement --out ledger.csv")
    void statement(
            @Option(names = "--out", paramLabel = "FILE", description = "Write it to this file.") @Nullable Path out,
            @Mixin Output output)
            throws IOException {
        try (CommandConnection cluster = CommandConnection.existing()) {
            List<Entry> entries = ledger(cluster).entries().toList();
            List<String> lines = csv(entries);
            if (out != null) {
                Files.write(out, lines);
            }
            output.show(entries, () -> out == null ? lines : List.of("Wrote " + Text.harmless(out.toString())));
        }
    }

    /** The ledger's entries as a table for a spreadsheet. */
    static List<String> csv(List<Entry> entries) {
        TextTable table = new TextTable().text("entry", "time", "kind", "from", "to", "credits", "memo");
        entries.forEach(entry -> table.row(
                entry.number(),
                Instant.ofEpochMilli(entry.epochMillis()),
                entry.kind().name().toLowerCase(Locale.ROOT),
                Text.inert(entry.from()),
                Text.inert(entry.to()),
                entry.credits(),
                Text.inert(entry.memo())));
        return table.csv();
    }

    private static Funding funding(long credits, @Nullable String id) {
        return new Funding(credits, id != null ? id : UUID.randomUUID().toString());
    }

    private static LedgerClient ledger(Connection cluster) {
        return new LedgerClient(cluster.client(), cluster.vault());
    }

    private static Balances balances(Books.Saved books) {
        Map<String, Long> escrows = new TreeMap<>();
        books.escrows()
                .forEach(open -> escrows.merge(open.job().id(), books.balance(Accounts.escrow(open.job())), Long::sum));
        Map<String, Long> hosts = new TreeMap<>();
        books.balances()
                .forEach((account, credits) ->
                        Accounts.hostOf(account).ifPresent(host -> hosts.put(host.value(), credits)));
        return new Balances(
                books.balance(Accounts.OWNER),
                escrows,
                hosts,
                books.balance(Accounts.WITHDRAWN),
                -books.balance(Accounts.ISSUED),
                books.balances().containsKey(Accounts.CHAIN) ? -books.balance(Accounts.CHAIN) : null);
    }

    private static void show(Balances balances, Output output) {
        TextTable table = new TextTable().text("ACCOUNT", "CREDITS").row("owner", balances.owner);
        balances.escrow.forEach((job, credits) -> table.row("escrow of " + Text.harmless(job), credits));
        balances.hosts.forEach((host, credits) -> table.row("host " + host, credits));
        table.row("withdrawn by hosts", balances.withdrawn).row("all that were made", balances.issued);
        if (balances.fromChain != null) {
            table.row("tokens in escrow or paid by cheque", balances.fromChain);
        }
        output.show(balances, table::lines);
    }

    private static void show(HostBalance balance, Output output) {
        output.show(balance, balance.host + " has " + StatusText.count(balance.balance, "credit") + ".");
    }
}

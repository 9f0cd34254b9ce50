package dev.assay.cli.command;

import dev.assay.activities.registry.LedgerClient;
import dev.assay.audit.text.StatusText;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.hosting.HostAccount;
import dev.assay.cli.terminal.Output;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.home.Home;
import dev.assay.client.job.JobHandle;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code assay credits}. */
@Command(
        name = "credits",
        description = {"Add, deposit and withdraw credits.", "They are whole numbers, and no real money moves."},
        footer = {"assay credits add 1000", "assay credits deposit digits-1 100"})
public final class CreditsCommand {
    private static final String ID_HELP = "A request that is made again with the same id counts once.";

    private record Balances(
            long owner, Map<String, Long> escrow, Map<String, Long> hosts, long withdrawn, long issued) {}

    private record HostBalance(HostName host, long balance) {}

    @Command(name = "add", description = "Make credits for the owner.", footer = "assay credits add 1000")
    int add(
            @Parameters(paramLabel = "CREDITS") long credits,
            @Option(names = "--id", paramLabel = "ID", description = ID_HELP) @Nullable String id,
            @Mixin Output output)
            throws IOException {
        try (CommandConnection access = CommandConnection.starting(0)) {
            long balance = treasury(access).issue(funding(credits, id));
            output.show(
                    Map.of("owner", balance),
                    () -> Console.print("The owner has " + StatusText.count(balance, "credit") + "."));
        }
        return 0;
    }

    @Command(
            name = "deposit",
            description = "Move the owner's credits into a job's escrow.",
            footer = "assay credits deposit digits-1 100")
    int deposit(
            @Parameters(index = "0", paramLabel = "ID", description = "The job's id.") String job,
            @Parameters(index = "1", paramLabel = "CREDITS") long credits,
            @Option(names = "--id", paramLabel = "ID", description = ID_HELP) @Nullable String id,
            @Mixin Output output)
            throws IOException {
        try (CommandConnection access = CommandConnection.existing()) {
            long deposited = JobHandle.find(access, job).deposit(funding(credits, id));
            output.show(
                    Map.of("deposited", deposited),
                    () -> Console.print(
                            Text.harmless(job) + " has " + StatusText.count(deposited, "credit") + " in escrow."));
        }
        return 0;
    }

    @Command(
            name = "balance",
            description = "Show every account; on a host's machine, that host's.",
            footer = "assay credits balance --host host-1")
    int balance(
            @Option(names = "--host", paramLabel = "NAME", description = "Only this host's.") @Nullable HostName host,
            @Mixin Output output)
            throws IOException {
        Home home = Home.fromEnvironment();
        if (!home.hasOwner()
                || (host != null && Membership.read(home.host(host)).isPresent())) {
            try (HostAccount account = new HostAccount(home, host)) {
                return show(new HostBalance(account.name(), account.look().balance()), output);
            }
        }
        try (CommandConnection access = CommandConnection.existing()) {
            Books.Saved books = treasury(access).books();
            if (host != null && access.hosts().standing(host).isEmpty()) {
                throw ClientException.badInput("there is no host '" + host + "'. 'assay hosts' lists them.");
            }
            return host != null
                    ? show(new HostBalance(host, books.balance(Accounts.host(host))), output)
                    : show(balances(books), output);
        }
    }

    @Command(
            name = "withdraw",
            description = "On a host's machine: take its credits out, for a receipt that the owner signs.",
            footer = "assay credits withdraw 50")
    int withdraw(
            @Parameters(paramLabel = "CREDITS", arity = "0..1", description = "Default: all.") @Nullable Long credits,
            @Option(names = "--host", paramLabel = "NAME", description = "Which of this machine's hosts.") @Nullable
                    HostName host,
            @Mixin Output output)
            throws IOException {
        try (HostAccount account = new HostAccount(Home.fromEnvironment(), host)) {
            Receipt receipt = account.withdraw(credits);
            output.show(
                    receipt,
                    () -> Console.print(account.name() + " has withdrawn "
                            + StatusText.count(receipt.withdrawal().credits(), "credit") + ". The receipt is "
                            + account.file(receipt)));
        }
        return 0;
    }

    @Command(
            name = "receipt",
            description = "Check a receipt's signature. It needs no cluster.",
            footer = "assay credits receipt receipt.json")
    int receipt(@Parameters(paramLabel = "FILE") Path file, @Mixin Output output) {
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
                () -> Console.print("The owner " + receipt.owner().fingerprint() + " has signed that "
                        + receipt.withdrawal().host() + " withdrew "
                        + StatusText.count(receipt.withdrawal().credits(), "credit") + " at "
                        + Instant.ofEpochMilli(receipt.epochMillis()) + "."));
        return 0;
    }

    @Command(
            name = "statement",
            description = "Print every entry of the ledger as CSV.",
            footer = "assay credits statement --out ledger.csv")
    int statement(
            @Option(names = "--out", paramLabel = "FILE", description = "Write it to this file.") @Nullable Path out,
            @Mixin Output output)
            throws IOException {
        try (CommandConnection access = CommandConnection.existing()) {
            List<Entry> entries = treasury(access).entries().toList();
            List<String> lines = Stream.concat(
                            Stream.of(StatementCsv.header()), entries.stream().map(StatementCsv::line))
                    .toList();
            if (out != null) {
                Files.write(out, lines);
            }
            output.show(
                    entries,
                    () -> (out == null ? lines : List.of("Wrote " + Text.harmless(out.toString())))
                            .forEach(Console::print));
        }
        return 0;
    }

    private static Funding funding(long credits, @Nullable String id) {
        return new Funding(credits, id != null ? id : UUID.randomUUID().toString());
    }

    private static LedgerClient treasury(CommandConnection access) {
        return new LedgerClient(access.client(), access.vault());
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
                -books.balance(Accounts.ISSUED));
    }

    private static int show(Balances balances, Output output) {
        List<List<String>> rows = new ArrayList<>(
                List.of(List.of("ACCOUNT", "CREDITS"), List.of("owner", Long.toString(balances.owner))));
        balances.escrow.forEach(
                (job, credits) -> rows.add(List.of("escrow of " + Text.harmless(job), credits.toString())));
        balances.hosts.forEach((host, credits) -> rows.add(List.of("host " + host, credits.toString())));
        rows.add(List.of("withdrawn by hosts", Long.toString(balances.withdrawn)));
        rows.add(List.of("all that were made", Long.toString(balances.issued)));
        output.show(balances, () -> Console.table(rows));
        return 0;
    }

    private static int show(HostBalance balance, Output output) {
        output.show(
                balance,
                () -> Console.print(balance.host + " has " + StatusText.count(balance.balance, "credit") + "."));
        return 0;
    }
}

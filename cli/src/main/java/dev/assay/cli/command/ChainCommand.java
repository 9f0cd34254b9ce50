package dev.assay.cli.command;

import dev.assay.audit.text.StatusText;
import dev.assay.cli.cluster.ChainAccess;
import dev.assay.cli.cluster.LocalChain;
import dev.assay.cli.hosting.HostAccount;
import dev.assay.cli.option.Output;
import dev.assay.client.console.ClientException;
import dev.assay.client.home.Home;
import dev.assay.evm.AccountKey;
import dev.assay.evm.ChainSettings;
import dev.assay.evm.Deployment;
import dev.assay.evm.EscrowContract;
import dev.assay.evm.OwnerAccount;
import dev.assay.evm.PayeeAccount;
import dev.assay.evm.TestToken;
import dev.assay.host.Cashier;
import dev.assay.host.PayeeBooks;
import dev.assay.workflow.chain.Address;
import dev.assay.workflow.chain.PayeeBook;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code assay chain}. */
@Command(
        name = "chain",
        description = {
            "Deploy, stake, cash and reclaim on an EVM chain.",
            "It acts for the account in $ASSAY_EVM_KEYSTORE, through $ASSAY_EVM_RPC, in the token $ASSAY_EVM_TOKEN. What is not set is the local chain's."
        },
        footer = {"assay chain status", "assay chain cash --host host-1"})
public final class ChainCommand {
    private static final String HOST_HELP = "Which of this machine's hosts.";
    private static final int MOST_DECIMALS = 36;

    private record Deployed(long chainId, Address token, Address escrow, String unitsPerCredit) {}

    private record Staked(
            Address owner, long credits, @Nullable String leavesAt, long heldByJobs) {
        static Staked of(Address owner, EscrowContract.Stake stake) {
            boolean leaving = stake.amount() > 0 && stake.leavesAt() > 0;
            return new Staked(
                    owner,
                    stake.amount(),
                    leaving ? Instant.ofEpochSecond(stake.leavesAt()).toString() : null,
                    stake.openReservations());
        }

        String line() {
            return StatusText.count(credits, "credit") + " staked with " + owner
                    + (leavesAt == null ? "" : ", which 'assay chain unstake' withdraws after " + leavesAt)
                    + (credits == 0 || heldByJobs == 0
                            ? ""
                            : "; held by " + StatusText.count(heldByJobs, "job")
                                    + ", and 'assay chain cash' lets go of those that have ended");
        }
    }

    private record Earned(String job, long worked, long cheque, long cashed, boolean closed) {
        static Earned of(PayeeBook book, long cashed) {
            return new Earned(book.job().id(), book.worked(), book.chequeTotal(), cashed, book.closed());
        }

        String line() {
            return "job " + Text.harmless(job) + ": work worth " + worked + ", a cheque for " + cheque + ", " + cashed
                    + " cashed";
        }
    }

    private record Account(
            Deployed chain,
            Address address,
            String gasWei,
            String units,
            List<OwnerAccount.OpenEscrow> escrows,
            List<Staked> stakes,
            List<Earned> cheques) {}

    @Command(
            description = "Deploy the escrow contract for a token, unless somebody has.",
            footer = {"assay chain deploy", "assay chain deploy --test-token 18"})
    void deploy(
            @Option(
                            names = "--test-token",
                            paramLabel = "DECIMALS",
                            description = "First deploy a worthless token, and give this account plenty.")
                    @Nullable
                    Integer decimals,
            @Mixin Output output) {
        if (decimals != null && (decimals < 0 || decimals > MOST_DECIMALS)) {
            throw ClientException.badInput("--test-token takes a number of decimals from 0 to " + MOST_DECIMALS + ".");
        }
        ChainSettings settings = settings(null);
        TestToken test = decimals == null ? null : TestToken.of(decimals);
        OwnerAccount owner = OwnerAccount.open(test == null ? settings : settings.withToken(test.address()));
        if (test != null) {
            test.provide(owner.transactor(), List.of(owner.address()));
        }
        var unusedUnlessNoToken =
                owner.escrow().units(owner.address(), owner.escrow().chain().head());
        Address escrow = Deployment.escrow(owner.escrow().token()).ensure(owner.transactor());
        output.show(
                describe(owner.escrow()),
                "The escrow is at " + escrow + ". The coordinator and the hosts find it by " + ChainSettings.TOKEN + "="
                        + owner.escrow().token());
    }

    @Command(
            description = "Show this account's tokens, escrows, stakes and cheques.",
            footer = "assay chain status --host host-1")
    void status(
            @Option(names = "--host", paramLabel = "NAME", description = HOST_HELP) @Nullable HostName host,
            @Mixin Output output)
            throws IOException {
        PayeeAccount payee = PayeeAccount.open(settings(host));
        EscrowContract escrow = payee.escrow();
        long head = escrow.chain().head();
        List<Earned> cheques = new ArrayList<>();
        for (PayeeBook book :
                books(host, payee).values().stream().flatMap(List::stream).toList()) {
            cheques.add(Earned.of(book, payee.cover(book.terms().job()).cashed()));
        }
        Account account = new Account(
                describe(escrow),
                payee.address(),
                escrow.chain().gasMoney(payee.address(), head).toString(),
                escrow.units(payee.address(), head).toString(),
                new OwnerAccount(escrow, payee.transactor()).openEscrows(head),
                escrow.stakedWith(payee.address(), head).stream()
                        .map(owner -> Staked.of(owner, escrow.stake(payee.address(), owner, head)))
                        .filter(stake -> stake.credits > 0)
                        .toList(),
                cheques);
        output.show(account, () -> lines(account));
    }

    @Command(
            description = {
                "Bring this account's stake with an owner up to a total.",
                "That owner can burn it, and cannot take it."
            },
            footer = "assay chain stake 500 --owner ADDRESS")
    void stake(
            @Parameters(paramLabel = "CREDITS") long credits,
            @Option(
                            names = "--owner",
                            paramLabel = "ADDRESS",
                            description =
                                    "What 'assay chain status' shows the owner. Default: that of the local chain.")
                    @Nullable
                    String owner,
            @Option(names = "--host", paramLabel = "NAME", description = HOST_HELP) @Nullable HostName host,
            @Mixin Output output) {
        if (credits < 1 || credits > Funding.MOST_CREDITS) {
            throw ClientException.badInput(
                    "a stake is a whole number of credits from 1 to " + Funding.MOST_CREDITS + ".");
        }
        PayeeAccount payee = PayeeAccount.open(settings(host));
        Address with = owner == null ? localOwner() : address(owner);
        payee.stake(with, credits);
        Staked staked = Staked.of(
                with,
                payee.escrow()
                        .stake(payee.address(), with, payee.escrow().chain().head()));
        output.show(staked, staked.line());
    }

    @Command(
            description = {
                "Give notice for this account's stakes.",
                "Run it again a day later to withdraw those that no job holds."
            },
            footer = "assay chain unstake")
    void unstake(
            @Option(names = "--owner", paramLabel = "ADDRESS", description = "Only the stake with this owner.")
                    @Nullable
                    String owner,
            @Option(names = "--host", paramLabel = "NAME", description = HOST_HELP) @Nullable HostName host,
            @Mixin Output output) {
        PayeeAccount payee = PayeeAccount.open(settings(host));
        List<Address> owners = owner != null
                ? List.of(address(owner))
                : payee.escrow()
                        .stakedWith(payee.address(), payee.escrow().chain().head());
        List<Staked> left =
                owners.stream().map(one -> Staked.of(one, payee.unstake(one))).toList();
        output.show(left, () -> orElse(left.stream().map(Staked::line).toList(), payee.address() + " has no stake."));
    }

    @Command(
            description = {
                "On a host's machine: cash its cheques now.",
                "A host that is running does so by itself when a job ends."
            },
            footer = "assay chain cash")
    void cash(
            @Option(names = "--host", paramLabel = "NAME", description = HOST_HELP) @Nullable HostName host,
            @Mixin Output output)
            throws IOException {
        PayeeAccount payee = PayeeAccount.open(settings(host));
        List<Earned> visited = new ArrayList<>();
        for (Map.Entry<HostName, List<PayeeBook>> own : books(host, payee).entrySet()) {
            try (HostAccount account = new HostAccount(Home.fromEnvironment(), own.getKey())) {
                for (PayeeBook book : own.getValue()) {
                    // The files are the running host's to write.
                    Cashier.Visit visit = new Cashier(payee, account.link()).visit(book, true, fetched -> {});
                    visited.add(Earned.of(visit.book(), visit.cashed()));
                }
            }
        }
        output.show(
                visited,
                () -> orElse(
                        visited.stream().map(Earned::line).toList(),
                        "No host in this home has worked for pay to " + payee.address() + "."));
    }

    @Command(
            description = "Take back what is left of every job whose lock has run out.",
            footer = "assay chain reclaim")
    void reclaim(@Mixin Output output) {
        long credits = OwnerAccount.open(settings(null)).reclaim();
        output.show(
                Map.of("reclaimed", credits),
                "Reclaimed " + StatusText.count(credits, "credit")
                        + ". 'assay chain status' shows what is still locked.");
    }

    private static ChainSettings settings(@Nullable HostName host) {
        return new ChainAccess(Home.fromEnvironment(), host).settings();
    }

    /** The books, of one host or of all in this home, that pay this account in this token. */
    private static Map<HostName, List<PayeeBook>> books(@Nullable HostName only, PayeeAccount payee)
            throws IOException {
        Map<HostName, List<PayeeBook>> books = new TreeMap<>();
        try (DirectoryStream<Path> folders =
                Files.newDirectoryStream(Home.fromEnvironment().folder("hosts"), only == null ? "*" : only.value())) {
            for (Path folder : folders) {
                List<PayeeBook> own = new PayeeBooks(folder)
                        .all().stream()
                                .filter(book -> book.payee().equals(payee.address())
                                        && book.terms()
                                                .job()
                                                .escrow()
                                                .equals(payee.escrow().address())
                                        && book.terms().job().chainId()
                                                == payee.escrow().chain().id())
                                .toList();
                if (!own.isEmpty()) {
                    books.put(new HostName(String.valueOf(folder.getFileName())), own);
                }
            }
        }
        return books;
    }

    private static Address localOwner() {
        Home home = Home.fromEnvironment();
        try {
            return LocalChain.read(home)
                    .filter(chain ->
                            chain.addresses().token().equals(settings(null).token()))
                    .map(chain -> AccountKey.load(ChainSettings.of(chain.variables(home, null)))
                            .address())
                    .orElseThrow(() -> ClientException.badInput(
                            "--owner is missing. The owner's 'assay chain status' shows the address."));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Address address(String text) {
        try {
            return ChainSettings.address(text);
        } catch (IllegalArgumentException e) {
            throw ClientException.badInput("--owner: " + e.getMessage() + ".");
        }
    }

    private static Deployed describe(EscrowContract escrow) {
        return new Deployed(
                escrow.chain().id(),
                escrow.token(),
                escrow.address(),
                escrow.credit().toString());
    }

    private static List<String> lines(Account account) {
        List<String> lines = new ArrayList<>();
        lines.add(account.address + " on chain " + account.chain.chainId);
        lines.add("  contract  " + account.chain.escrow + ", for the token " + account.chain.token);
        lines.add("  tokens    " + new BigInteger(account.units).divide(new BigInteger(account.chain.unitsPerCredit))
                + " credits, and " + account.gasWei + " wei for gas");
        account.escrows.forEach(open -> lines.add("  escrow    " + open.key().abbreviated() + ": " + open.free()
                + " free, " + (open.credits() - open.free()) + " reserved until "
                + Instant.ofEpochSecond(open.lockedUntil()) + (open.ended() ? ", ended" : "")));
        account.stakes.forEach(stake -> lines.add("  stake     " + stake.line()));
        account.cheques.forEach(cheque -> lines.add("  pay       " + cheque.line()));
        return lines;
    }

    private static List<String> orElse(List<String> lines, String none) {
        return lines.isEmpty() ? List.of(none) : lines;
    }
}

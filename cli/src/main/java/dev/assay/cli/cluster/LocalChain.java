package dev.assay.cli.cluster;

import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.home.ClusterState.Member;
import dev.assay.client.home.ClusterState.Role;
import dev.assay.client.home.Home;
import dev.assay.evm.AccountKey;
import dev.assay.evm.Chain;
import dev.assay.evm.ChainSettings;
import dev.assay.evm.Deployment;
import dev.assay.evm.TestToken;
import dev.assay.evm.Transactor;
import dev.assay.temporal.local.AnvilNode;
import dev.assay.workflow.chain.Address;
import dev.assay.workflow.message.HostName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A home's own chain, as {@code chain.json} records it. Once a home has one, its cluster always starts it. */
public record LocalChain(int version, int port) implements Home.Versioned {
    private static final int VERSION = 1;
    private static final String FILE = "chain.json";
    private static final int USUAL_PORT = 8545;

    /** Where it is, for {@code assay up --json}. */
    public record Addresses(String rpc, Address escrow, Address token) {}

    public static Optional<LocalChain> read(Home home) throws IOException {
        return home.read(FILE, LocalChain.class, VERSION, "Remove it, and run 'assay up --chain'.");
    }

    /** Gives the home a chain from its next start on. */
    public static void add(Home home) throws IOException {
        var unusedUnlessMissing = program();
        if (read(home).isEmpty()) {
            home.write(FILE, new LocalChain(VERSION, USUAL_PORT));
        }
    }

    public Addresses addresses() {
        Address token = TestToken.of(TestToken.USUAL_DECIMALS).address();
        return new Addresses(
                "http://127.0.0.1:" + port, Deployment.escrow(token).address(), token);
    }

    /** The variables that name it, and the account that it has for the owner or for one of the local hosts. */
    public Map<String, String> variables(Home home, @Nullable HostName host) {
        Path keystore = keystore(home, host);
        return Map.of(
                ChainSettings.RPC,
                "http://127.0.0.1:" + port,
                ChainSettings.TOKEN,
                TestToken.of(TestToken.USUAL_DECIMALS).address().hex(),
                ChainSettings.KEYSTORE,
                Files.exists(keystore) ? keystore.toString() : "");
    }

    /** Starts it unless it runs, and sees that it has the contracts and an account with funds for everybody. */
    void start(Home home, Processes processes, Collection<String> hosts) throws IOException {
        LocalChain running =
                processes.state().runs(Role.CHAIN) ? this : new LocalChain(VERSION, new PortClaims(home).claim(port));
        home.write(FILE, running);
        Member anvil = processes.ensure(
                Role.CHAIN, "chain", List.of(), () -> AnvilNode.launch(program(), home.folder("chain"), running.port));
        processes.awaitReady(anvil, () -> AnvilNode.isReady(running.port));

        AccountKey owner = running.account(home, null);
        List<Address> accounts = new ArrayList<>(List.of(owner.address()));
        for (String host : hosts) {
            accounts.add(running.account(home, new HostName(host)).address());
        }
        Chain chain = new Chain(ChainSettings.of(running.variables(home, null)));
        TestToken.provideGas(chain, accounts);
        TestToken.of(TestToken.USUAL_DECIMALS).provide(new Transactor(chain, owner), accounts);
    }

    private AccountKey account(Home home, @Nullable HostName host) throws IOException {
        AccountKey.createForTrying(keystore(home, host));
        return AccountKey.load(ChainSettings.of(variables(home, host)));
    }

    private static Path keystore(Home home, @Nullable HostName host) {
        return home.root().resolve("chain").resolve(host == null ? "owner.json" : "host-" + host + ".json");
    }

    private static Path program() throws IOException {
        return AnvilNode.find(System.getenv(), Console::say)
                .orElseThrow(() -> ClientException.failed(
                        "a local chain needs Anvil. Put 'anvil' on the PATH, or install npm and Assay will fetch it."));
    }
}

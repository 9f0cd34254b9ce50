package dev.assay.evm.testing;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.evm.AccountKey;
import dev.assay.evm.Chain;
import dev.assay.evm.ChainSettings;
import dev.assay.evm.EscrowContract;
import dev.assay.evm.OwnerAccount;
import dev.assay.evm.PayeeAccount;
import dev.assay.evm.TestToken;
import dev.assay.evm.Transactor;
import dev.assay.temporal.local.AnvilNode;
import dev.assay.temporal.local.Daemon;
import dev.assay.temporal.local.Ports;
import dev.assay.temporal.testing.RealPrograms;
import dev.assay.workflow.chain.Address;
import java.io.IOException;
import java.math.BigInteger;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A real Anvil of a test's own, with the test token of so many decimals and its escrow. */
public final class TestChain implements AutoCloseable {
    public static final Address BURNED = new Address("0x000000000000000000000000000000000000dead");

    public final URI url;
    public final TestToken token;
    public final Chain chain;
    public final EscrowContract escrow;
    private final Path folder;
    private final Daemon anvil;

    public TestChain(Path folder, int decimals) throws IOException {
        this.folder = Files.createDirectories(folder);
        int port = Ports.preferred(0);
        anvil = Daemon.start(AnvilNode.launch(RealPrograms.anvil(), folder, port), folder.resolve("anvil.log"));
        await().atMost(Duration.ofMinutes(1)).pollDelay(Duration.ZERO).until(() -> AnvilNode.isReady(port));
        url = URI.create("http://127.0.0.1:" + port);
        token = TestToken.of(decimals);
        chain = new Chain(new ChainSettings(url, null, null, null, null));
        escrow = new EscrowContract(chain, token.address());
    }

    /** The account of this name, which has gas and tokens. */
    public ChainSettings account(String name) throws IOException {
        Path keystore = folder.resolve(name + ".json");
        AccountKey.createForTrying(keystore);
        var settings = new ChainSettings(url, token.address(), keystore, null, null);
        AccountKey key = AccountKey.load(settings);
        TestToken.provideGas(chain, List.of(key.address()));
        token.provide(new Transactor(chain, key), List.of(key.address()));
        return settings;
    }

    public OwnerAccount owner(String name) throws IOException {
        return OwnerAccount.open(account(name));
    }

    public PayeeAccount payee(String name) throws IOException {
        return PayeeAccount.open(account(name));
    }

    public BigInteger units(Address account) {
        return escrow.units(account, chain.head());
    }

    /** What so many credits have to be in the token's units, worked out without the contract. */
    public BigInteger unitsOf(long credits) {
        return BigInteger.valueOf(credits).multiply(BigInteger.TEN.pow(Math.max(0, token.decimals() - 6)));
    }

    /** How an account's tokens have changed since it was made. */
    public BigInteger gain(Address account) {
        return units(account).subtract(BigInteger.TEN.pow(9 + token.decimals()));
    }

    public void pass(Duration time) {
        call("evm_increaseTime", time.toSeconds());
        call("evm_mine");
    }

    public JsonNode call(String method, Object... parameters) {
        return chain.rpc().call(method, parameters);
    }

    @Override
    public void close() {
        anvil.stop(Duration.ZERO);
    }
}

package dev.assay.evm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.crypto.Identity;
import dev.assay.workflow.chain.Address;
import dev.assay.workflow.chain.ChainJob;
import dev.assay.workflow.chain.Payee;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import java.io.IOException;
import java.math.BigInteger;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.web3j.crypto.ECKeyPair;
import org.web3j.crypto.Keys;
import org.web3j.crypto.Wallet;

class ChainSettingsTest {
    private static final ECKeyPair PAIR = ECKeyPair.create(BigInteger.valueOf(123_456_789));
    private static final String URL = "https://example.org/secret";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"pass wörd ", "pass wörd \n", "pass wörd \r\n"})
    void passwordIsTheFirstLineOfItsFile(String saved) throws Exception {
        assertThat(AccountKey.load(settings(Json.pretty(Wallet.createLight("pass wörd ", PAIR)), saved))
                        .address()
                        .hex())
                .isEqualTo("0x" + Keys.getAddress(PAIR));
    }

    @Test
    void wrongPasswordOrABareKeyIsRefusedWithoutBeingQuoted() throws Exception {
        ChainSettings wrong = settings(Json.pretty(Wallet.createLight("right", PAIR)), "hunter2");
        assertThatThrownBy(() -> AccountKey.load(wrong))
                .hasMessageContaining(ChainSettings.PASSWORD)
                .hasMessageNotContaining("hunter2");
        ChainSettings bare = settings("ab".repeat(32), "");
        assertThatThrownBy(() -> AccountKey.load(bare))
                .hasMessageContaining("no keystore file")
                .hasMessageNotContaining("abab")
                .hasNoCause();
        assertThat(bare.toString()).doesNotContain("secret");
    }

    @ParameterizedTest
    @CsvSource({
        "ASSAY_EVM_RPC, wss://example.org/secret",
        "ASSAY_EVM_RPC, secret with spaces",
        "ASSAY_EVM_TOKEN, 0x1234",
        "ASSAY_EVM_TOKEN, 0x000000000000000000000000000000000000DEaD",
        "ASSAY_EVM_CONFIRMATIONS, 0"
    })
    void badVariableIsNamedAndNotQuoted(String name, String value) {
        Map<String, String> variables = new HashMap<>(Map.of(ChainSettings.RPC, URL));
        variables.put(name, value);

        assertThatThrownBy(() -> ChainSettings.of(variables))
                .hasMessageStartingWith(name + " has to be")
                .hasMessageNotContaining("secret");
    }

    @Test
    void addressIsBoundToOneHostInOneJob() throws Exception {
        AccountKey key = AccountKey.load(settings(Json.pretty(Wallet.createLight("", PAIR)), ""));
        Address other = ChainSettings.address("0x000000000000000000000000000000000000dEaD");
        ChainJob job = new ChainJob(1, other, other, other, ChainJob.keyOf(new JobKey("job", "1")));
        Identity identity = Identity.generate();
        HostIdentity host = new HostIdentity(new HostName("a"), identity.publicIdentity());
        Payee payee = ChainSignatures.payee(key, job, host.name(), identity);
        Identity thief = Identity.generate();
        HostIdentity thiefs = new HostIdentity(host.name(), thief.publicIdentity());

        assertThat(ChainSignatures.isGood(payee, job, host)).isTrue();
        assertThat(ChainSignatures.isGood(
                        new Payee(
                                payee.address(),
                                payee.proof(),
                                thief.sign(Payee.statement(job, thiefs, payee.address()))),
                        job,
                        thiefs))
                .isFalse();
        assertThat(ChainSignatures.isGood(
                        new Payee(
                                payee.address(),
                                payee.proof(),
                                thief.sign(Payee.statement(job, host, payee.address()))),
                        job,
                        host))
                .isFalse();
        assertThat(ChainSignatures.isGood(payee, new ChainJob(2, other, other, other, job.key()), host))
                .isFalse();
    }

    private ChainSettings settings(String keystore, String password) throws IOException {
        return ChainSettings.of(Map.of(
                ChainSettings.RPC, URL,
                ChainSettings.KEYSTORE,
                        Files.writeString(Files.createTempFile(folder, "key", ""), keystore)
                                .toString(),
                ChainSettings.PASSWORD,
                        Files.writeString(Files.createTempFile(folder, "word", ""), password)
                                .toString()));
    }
}

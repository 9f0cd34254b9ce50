package dev.assay.evm;

import com.google.common.base.Preconditions;
import dev.assay.workflow.chain.Address;
import dev.assay.workflow.chain.ChainException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.web3j.crypto.Keys;

/**
 * Which chain, which token and whose key. The contract's address follows from the token.
 *
 * @param password a file that holds the keystore's; missing if that is empty
 * @param confirmations how many blocks a change takes, with its own; missing for what suits the chain
 */
public record ChainSettings(
        URI rpc,
        @Nullable Address token,
        @Nullable Path keystore,
        @Nullable Path password,
        @Nullable Integer confirmations) {
    public static final String RPC = "ASSAY_EVM_RPC";
    public static final String TOKEN = "ASSAY_EVM_TOKEN";
    public static final String KEYSTORE = "ASSAY_EVM_KEYSTORE";
    public static final String PASSWORD = "ASSAY_EVM_PASSWORD_FILE";
    public static final String CONFIRMATIONS = "ASSAY_EVM_CONFIRMATIONS";

    /** Reads those variables. An empty one counts as unset. */
    public static ChainSettings of(Map<String, String> variables) {
        URI rpc = read(variables, RPC, "an http or https URL", ChainSettings::url);
        if (rpc == null) {
            throw ChainException.refused("no chain is named. Set " + RPC + ", " + TOKEN + " and " + KEYSTORE
                    + ", or try a local one with 'assay up --chain'.");
        }
        return new ChainSettings(
                rpc,
                read(
                        variables,
                        TOKEN,
                        "an ERC-20 token's address, with its capitals as published",
                        ChainSettings::address),
                read(variables, KEYSTORE, "a file", Path::of),
                read(variables, PASSWORD, "a file", Path::of),
                read(variables, CONFIRMATIONS, "a number of blocks from 1 to 9999", ChainSettings::blocks));
    }

    /** Reads an address as people copy it. Mixed case is a checksum, and shows a typing mistake. */
    public static Address address(String text) {
        Address address = new Address(text.toLowerCase(Locale.ROOT));
        if (!text.equals(address.hex()) && !text.equals(Keys.toChecksumAddress(address.hex()))) {
            throw new IllegalArgumentException("the capitals in this address show a typing mistake");
        }
        return address;
    }

    public ChainSettings withToken(Address other) {
        return new ChainSettings(rpc, other, keystore, password, confirmations);
    }

    Address requireToken() {
        if (token == null) {
            throw ChainException.refused(TOKEN + " is not set. Give it the address of the ERC-20 token to be paid in.");
        }
        return token;
    }

    /** The URL may hold a key. */
    @Override
    public String toString() {
        return "ChainSettings[token=" + token + "]";
    }

    private static <T> @Nullable T read(
            Map<String, String> variables, String name, String expected, Function<String, T> parser) {
        String text = variables.getOrDefault(name, "").strip();
        try {
            return text.isEmpty() ? null : parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw ChainException.refused(name + " has to be " + expected + ".");
        }
    }

    private static URI url(String text) {
        URI url = URI.create(text);
        Preconditions.checkArgument(
                url.getHost() != null && String.valueOf(url.getScheme()).matches("https?"));
        return url;
    }

    private static int blocks(String text) {
        Preconditions.checkArgument(text.matches("[1-9][0-9]{0,3}"));
        return Integer.parseInt(text);
    }
}

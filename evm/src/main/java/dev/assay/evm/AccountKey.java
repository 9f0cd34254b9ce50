package dev.assay.evm;

import com.google.common.primitives.Bytes;
import dev.assay.crypto.AtomicFile;
import dev.assay.workflow.chain.Address;
import dev.assay.workflow.chain.ChainException;
import dev.assay.workflow.message.Json;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;
import org.web3j.crypto.Credentials;
import org.web3j.crypto.ECKeyPair;
import org.web3j.crypto.RawTransaction;
import org.web3j.crypto.Sign;
import org.web3j.crypto.TransactionEncoder;
import org.web3j.crypto.Wallet;
import org.web3j.crypto.WalletFile;
import org.web3j.crypto.exception.CipherException;
import org.web3j.utils.Numeric;

/** An account's secret key, from a keystore file as geth and Foundry write it. It never leaves this class. */
public final class AccountKey {
    private final Credentials credentials;

    private AccountKey(Credentials credentials) {
        this.credentials = credentials;
    }

    public static AccountKey load(ChainSettings settings) {
        Path file = settings.keystore();
        if (file == null) {
            throw ChainException.refused(ChainSettings.KEYSTORE + " is not set. Give it the path of a keystore file.");
        }
        String password = password(settings.password());
        try {
            WalletFile keystore = Json.MAPPER.readValue(file.toFile(), WalletFile.class);
            return new AccountKey(Credentials.create(Wallet.decrypt(password, keystore)));
        } catch (CipherException e) {
            throw ChainException.refused(
                    "the keystore in " + ChainSettings.KEYSTORE + " does not open (" + e.getMessage()
                            + "). Put its password into a file, and name that in " + ChainSettings.PASSWORD + ".");
        } catch (IOException | RuntimeException e) {
            // The parser's message could quote the file, which may be a bare key.
            throw ChainException.refused(ChainSettings.KEYSTORE + " names no keystore file of version 3.");
        }
    }

    /** Makes a keystore with no password, for a chain whose tokens are worth nothing, unless the file is there. */
    public static void createForTrying(Path file) throws IOException {
        if (Files.exists(file)) {
            return;
        }
        ECKeyPair pair = ECKeyPair.create(new BigInteger(255, new SecureRandom()));
        try {
            // With no password, stretching it would protect nothing.
            AtomicFile.createPrivate(file, Json.bytes(Wallet.create("", pair, 2, 1)));
        } catch (CipherException e) {
            throw new IOException(e);
        }
    }

    public Address address() {
        return new Address(credentials.getAddress());
    }

    /** The 65 bytes of a signature, in hexadecimal. The same hash always gives the same. */
    String sign(byte[] hash) {
        Sign.SignatureData signature = Sign.signMessage(hash, credentials.getEcKeyPair(), false);
        return Numeric.toHexString(Bytes.concat(signature.getR(), signature.getS(), signature.getV()));
    }

    String sign(RawTransaction transaction, long chainId) {
        return Numeric.toHexString(TransactionEncoder.signMessage(transaction, chainId, credentials));
    }

    private static String password(@Nullable Path file) {
        try {
            return file == null
                    ? ""
                    : Files.readString(file).lines().findFirst().orElse("");
        } catch (IOException e) {
            throw ChainException.refused(ChainSettings.PASSWORD + " names no text file that can be read.");
        }
    }
}

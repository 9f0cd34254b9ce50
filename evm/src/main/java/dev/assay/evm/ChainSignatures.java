package dev.assay.evm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.crypto.CryptoException;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Statement;
import dev.assay.workflow.chain.Address;
import dev.assay.workflow.chain.ChainJob;
import dev.assay.workflow.chain.Cheque;
import dev.assay.workflow.chain.Payee;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.message.HostName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.SignatureException;
import java.util.Arrays;
import org.web3j.crypto.ECDSASignature;
import org.web3j.crypto.Keys;
import org.web3j.crypto.Sign;
import org.web3j.crypto.StructuredDataEncoder;
import org.web3j.utils.Numeric;

/** Cheques, and the proof that an address is a host's. Checking either needs no chain. */
public final class ChainSignatures {
    private ChainSignatures() {}

    public static Cheque cheque(AccountKey owner, ChainJob job, Address payee, long total) {
        return new Cheque(total, owner.sign(digest(job, payee, total)));
    }

    /** Whether the contract would take it from this payee. */
    public static boolean isGood(Cheque cheque, ChainJob job, Address payee) {
        return cheque.total() > 0 && isBy(job.owner(), digest(job, payee, cheque.total()), cheque.signature());
    }

    public static Payee payee(AccountKey key, ChainJob job, HostName name, Identity identity) {
        Statement statement = Payee.statement(job, new HostIdentity(name, identity.publicIdentity()), key.address());
        return new Payee(key.address(), key.sign(digest(statement)), identity.sign(statement));
    }

    public static boolean isGood(Payee payee, ChainJob job, HostIdentity host) {
        Statement statement = Payee.statement(job, host, payee.address());
        try {
            host.keys().verify(statement, payee.signature());
        } catch (CryptoException e) {
            return false;
        }
        return isBy(payee.address(), digest(statement), payee.proof());
    }

    private static byte[] digest(ChainJob job, Address payee, long total) {
        String id = Numeric.toHexString(EscrowContract.jobId(job.owner(), job.key()));
        String typed = """
                {"types": {
                   "EIP712Domain": [{"name": "name", "type": "string"}, {"name": "version", "type": "string"},
                                    {"name": "chainId", "type": "uint256"}, {"name": "verifyingContract", "type": "address"}],
                   "Cheque": [{"name": "job", "type": "bytes32"}, {"name": "payee", "type": "address"},
                              {"name": "total", "type": "uint64"}]},
                 "primaryType": "Cheque",
                 "domain": {"name": "Assay", "version": "1", "chainId": %s, "verifyingContract": "%s"},
                 "message": {"job": "%s", "payee": "%s", "total": "%s"}}""".formatted(job.chainId(), job.escrow(), id, payee, total);
        try {
            return new StructuredDataEncoder(typed).hashStructuredData();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** As a personal message of EIP-191, so that no statement can pass for a transaction or a cheque. */
    private static byte[] digest(Statement statement) {
        return Sign.getEthereumMessageHash(
                ("assay/payee/1 " + statement.sha256().hex()).getBytes(UTF_8));
    }

    /** The library also takes the mirror image of a signature, and other values of v. The contract does not. */
    private static boolean isBy(Address signer, byte[] hash, String signature) {
        byte[] bytes = Numeric.hexStringToByteArray(signature);
        var parts =
                new Sign.SignatureData(bytes[64], Arrays.copyOfRange(bytes, 0, 32), Arrays.copyOfRange(bytes, 32, 64));
        if ((bytes[64] != 27 && bytes[64] != 28)
                || !new ECDSASignature(Numeric.toBigInt(parts.getR()), Numeric.toBigInt(parts.getS())).isCanonical()) {
            return false;
        }
        try {
            return signer.hex().equals("0x" + Keys.getAddress(Sign.signedMessageHashToKey(hash, parts)));
        } catch (SignatureException | RuntimeException noKey) {
            return false;
        }
    }
}

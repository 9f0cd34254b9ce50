package dev.assay.evm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.assay.workflow.chain.Address;
import dev.assay.workflow.chain.ChainException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.web3j.crypto.ContractUtils;
import org.web3j.utils.Numeric;

/**
 * A contract that Assay ships, with its arguments. It is made through the deployer that most chains have at one address,
 * so its own address proves its code, and nobody has to trust whoever deployed it.
 */
public record Deployment(String code) {
    private static final Address DEPLOYER = new Address("0x4e59b44847b379578588920ca78fbf26c0b4956c");
    private static final String SALT = "00".repeat(32);

    public static Deployment escrow(Address token) {
        return new Deployment(compiled("AssayEscrow") + ContractCall.encode(token));
    }

    public static Deployment testToken(int decimals) {
        return new Deployment(compiled("TestToken") + ContractCall.encode((long) decimals));
    }

    public Address address() {
        return new Address(ContractUtils.generateCreate2ContractAddress(
                DEPLOYER.hex(), Numeric.hexStringToByteArray(SALT), Numeric.hexStringToByteArray(code)));
    }

    /** Deploys it, unless somebody has. */
    public Address ensure(Transactor transactor) {
        Chain chain = transactor.chain();
        if (!chain.hasCode(DEPLOYER, chain.head())) {
            throw ChainException.refused(
                    "this chain lacks the deterministic deployment proxy, which belongs at " + DEPLOYER + ".");
        }
        Address address = address();
        transactor.reach(block -> chain.hasCode(address, block)
                ? Optional.empty()
                : Optional.of(new ContractCall("deploy", DEPLOYER, "0x" + SALT + code)));
        return address;
    }

    private static String compiled(String name) {
        try {
            return Resources.toString(Resources.getResource(Deployment.class, name + ".bin"), UTF_8)
                    .strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

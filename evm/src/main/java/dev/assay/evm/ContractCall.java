package dev.assay.evm;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.chain.Address;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.web3j.abi.FunctionEncoder;
import org.web3j.abi.datatypes.Type;
import org.web3j.abi.datatypes.generated.Bytes32;
import org.web3j.abi.datatypes.generated.Uint256;
import org.web3j.abi.datatypes.generated.Uint64;
import org.web3j.utils.Numeric;

/**
 * A call of a contract.
 *
 * @param name for messages
 */
public record ContractCall(String name, Address to, String data) {
    /** Takes an {@link Address}, a {@link Sha256}, a long for a uint64, a {@link BigInteger} for a uint256, or a type of the ABI. */
    static ContractCall of(Address to, String name, Object... arguments) {
        return new ContractCall(
                name,
                to,
                FunctionEncoder.encode(new org.web3j.abi.datatypes.Function(name, typed(arguments), List.of())));
    }

    /** The arguments alone, without a leading 0x. */
    static String encode(Object... arguments) {
        return FunctionEncoder.encodeConstructor(typed(arguments));
    }

    static org.web3j.abi.datatypes.Address typed(Address address) {
        return new org.web3j.abi.datatypes.Address(address.hex());
    }

    @SuppressWarnings("rawtypes") // As the library declares them.
    private static List<Type> typed(Object... arguments) {
        List<Type> all = new ArrayList<>();
        for (Object argument : arguments) {
            if (argument instanceof Address address) {
                all.add(typed(address));
            } else if (argument instanceof Sha256 key) {
                all.add(new Bytes32(Numeric.hexStringToByteArray(key.hex())));
            } else if (argument instanceof Long number) {
                all.add(new Uint64(number));
            } else if (argument instanceof BigInteger number) {
                all.add(new Uint256(number));
            } else {
                all.add((Type) argument);
            }
        }
        return all;
    }
}

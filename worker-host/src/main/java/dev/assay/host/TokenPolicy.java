package dev.assay.host;

import dev.assay.evm.PayeeAccount;
import dev.assay.workflow.chain.ChainException;
import java.util.function.Supplier;

/**
 * How a host takes pay in tokens.
 *
 * @param account asked for only by a job that pays so; it throws {@link ChainException} if the host has none
 * @param mostUnpaid the most credits that a job may ask it to work for ahead of its cheques
 * @param stakesByItself whether it locks whatever stake a job asks for, which is safe only with a worthless token
 */
public record TokenPolicy(Supplier<PayeeAccount> account, long mostUnpaid, boolean stakesByItself) {
    public static final TokenPolicy NONE = new TokenPolicy(
            () -> {
                throw ChainException.refused("it has no account on a chain.");
            },
            0,
            false);
}

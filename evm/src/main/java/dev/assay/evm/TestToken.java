package dev.assay.evm;

import dev.assay.workflow.chain.Address;
import java.math.BigInteger;
import java.util.List;

/** A token that is worth nothing, for trying things. */
public record TestToken(Address address, int decimals) {
    /** That of {@code assay up --chain}. A credit is its smallest unit. */
    public static final int USUAL_DECIMALS = 6;

    private static final BigInteger TOKENS_TO_TRY_WITH = BigInteger.TEN.pow(9);

    public static TestToken of(int decimals) {
        return new TestToken(Deployment.testToken(decimals).address(), decimals);
    }

    /** Deploys the token and its escrow unless they are there, and gives plenty to each account that has none. */
    public void provide(Transactor transactor, List<Address> accounts) {
        var unusedToken = Deployment.testToken(decimals).ensure(transactor);
        var unusedEscrow = Deployment.escrow(address).ensure(transactor);
        EscrowContract escrow = new EscrowContract(transactor.chain(), address);
        BigInteger units = TOKENS_TO_TRY_WITH.multiply(BigInteger.TEN.pow(decimals));
        transactor.reach(block -> accounts.stream()
                .filter(account -> escrow.units(account, block).signum() == 0)
                .findFirst()
                .map(account -> ContractCall.of(address, "mint", account, units)));
    }

    /** On Anvil, gives each account the coin for its gas. */
    public static void provideGas(Chain anvil, List<Address> accounts) {
        for (Address account : accounts) {
            var unused = anvil.rpc()
                    .call(
                            "anvil_setBalance",
                            account,
                            "0x" + BigInteger.TEN.pow(21).toString(16));
        }
        // Its clock moves only with a block.
        var unused = anvil.rpc().call("evm_mine");
    }
}

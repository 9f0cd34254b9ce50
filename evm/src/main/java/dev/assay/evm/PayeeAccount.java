package dev.assay.evm;

import dev.assay.workflow.chain.Address;
import dev.assay.workflow.chain.ChainException;
import dev.assay.workflow.chain.ChainJob;
import dev.assay.workflow.chain.Cheque;
import java.time.Duration;
import java.util.Optional;

/** What a host does on the chain. Each call returns when that is confirmed, and may be made again. */
public record PayeeAccount(EscrowContract escrow, Transactor transactor) {
    public static PayeeAccount open(ChainSettings settings) {
        Chain chain = new Chain(settings);
        return new PayeeAccount(
                new EscrowContract(chain, settings.requireToken()), new Transactor(chain, AccountKey.load(settings)));
    }

    /**
     * What the confirmed chain holds for this payee in one job.
     *
     * @param lapsed whether the contract takes the lock to have run out
     * @param lockLeft by the time that the next block will have
     */
    public record Cover(long reserved, long cashed, boolean open, boolean ended, boolean lapsed, Duration lockLeft) {}

    public Address address() {
        return transactor.key().address();
    }

    public Cover cover(ChainJob job) {
        Chain chain = escrow.chain();
        if (chain.id() != job.chainId() || !escrow.address().equals(job.escrow())) {
            throw ChainException.refused("the job pays in the token " + job.token() + " on chain " + job.chainId()
                    + ", and this host takes " + escrow.token() + " on chain " + chain.id() + ".");
        }
        long block = chain.confirmed(chain.head());
        EscrowContract.JobFunds funds = escrow.job(job.owner(), job.key(), block);
        EscrowContract.Reservation own = escrow.reservation(job.owner(), job.key(), address(), block);
        return new Cover(
                own.reserved(),
                own.cashed(),
                own.open(),
                funds.ended(),
                chain.time(block) > funds.lockedUntil(),
                Duration.ofSeconds(funds.lockedUntil() - chain.now()));
    }

    public void cash(ChainJob job, Cheque cheque) {
        transactor.reach(block -> {
            EscrowContract.Reservation own = escrow.reservation(job.owner(), job.key(), address(), block);
            return own.cashed() < Math.min(cheque.total(), own.reserved())
                    ? Optional.of(escrow.cash(job, cheque))
                    : Optional.empty();
        });
    }

    /** Gives the owner the rest of the reservation, which also frees the stake. No cheque is good afterwards. */
    public void release(ChainJob job) {
        transactor.reach(block ->
                escrow.reservation(job.owner(), job.key(), address(), block).open()
                        ? Optional.of(escrow.call("release", job.owner(), job.key(), address()))
                        : Optional.empty());
    }

    /** Brings the stake with this owner up to a total. That owner can burn it. */
    public void stake(Address owner, long total) {
        transactor.reach(block -> {
            EscrowContract.Stake stake = escrow.stake(address(), owner, block);
            return stake.amount() >= total && stake.leavesAt() == 0
                    ? Optional.empty()
                    : Optional.of(escrow.paying(
                            address(), Math.max(0, total - stake.amount()), escrow.call("stake", owner, total), block));
        });
    }

    /** Gives notice, or withdraws the stake if the notice has run out and no job holds it. Returns what is left. */
    public EscrowContract.Stake unstake(Address owner) {
        Chain chain = escrow.chain();
        transactor.reach(block -> {
            EscrowContract.Stake stake = escrow.stake(address(), owner, block);
            if (stake.amount() > 0 && stake.leavesAt() == 0) {
                return Optional.of(escrow.call("leave", owner));
            }
            boolean free = stake.amount() > 0 && stake.openReservations() == 0 && chain.time(block) > stake.leavesAt();
            return free ? Optional.of(escrow.call("withdraw", owner)) : Optional.empty();
        });
        return escrow.stake(address(), owner, chain.head());
    }
}

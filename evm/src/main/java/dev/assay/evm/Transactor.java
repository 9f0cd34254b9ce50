package dev.assay.evm;

import dev.assay.workflow.chain.ChainException;
import dev.assay.workflow.message.Text;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.web3j.crypto.RawTransaction;

/**
 * Sends an account's transactions until the chain holds what is wanted. It remembers none of them: each is chosen from
 * the state of the chain, so a lost reply, a reorganisation or another process with the same key only changes the next.
 */
public final class Transactor {
    private static final Logger LOG = LoggerFactory.getLogger(Transactor.class);
    private static final Duration USUAL_PATIENCE = Duration.ofSeconds(45);
    private static final Duration FIRST_LOOK = Duration.ofMillis(25);
    private static final Duration SLOWEST_LOOKS = Duration.ofSeconds(3);
    private static final BigInteger MOST_TIMES_THE_GOING_PRICE = BigInteger.TEN;

    private final Chain chain;
    private final AccountKey key;
    private final Duration patience;
    private final ReentrantLock sending = new ReentrantLock();

    /** What still has to be sent if the chain ended with this block. */
    public interface Goal {
        Optional<ContractCall> nextAfter(long block);
    }

    public Transactor(Chain chain, AccountKey key) {
        this(chain, key, USUAL_PATIENCE);
    }

    /** After so long, a transaction that is stuck is replaced by one that pays more. */
    Transactor(Chain chain, AccountKey key, Duration patience) {
        this.chain = chain;
        this.key = key;
        this.patience = patience;
    }

    public Chain chain() {
        return chain;
    }

    public AccountKey key() {
        return key;
    }

    /** Returns when the goal is met in a confirmed block, and still at the head. */
    public void reach(Goal goal) {
        for (int looks = 0; ; looks++) {
            long head = chain.head();
            long confirmed = chain.confirmed(head);
            if (goal.nextAfter(head).isPresent()) {
                sendAll(goal);
            } else if (confirmed == head || goal.nextAfter(confirmed).isEmpty()) {
                return;
            } else {
                pause(looks);
            }
        }
    }

    /** One goal at a time, since an allowance is for the very next transfer. */
    private void sendAll(Goal goal) {
        try {
            sending.lockInterruptibly();
        } catch (InterruptedException e) {
            throw Rpc.interrupted();
        }
        try {
            while (sendNext(goal)) {
                LOG.debug("A transaction of {} is in a block", key.address());
            }
        } finally {
            sending.unlock();
        }
    }

    /** Returns true once the nonce is used, by whichever transaction, or false if there is nothing to send. */
    private boolean sendNext(Goal goal) {
        long head = chain.head();
        // Not the pending nonce: a transaction that a dead process left stuck has to be replaced, and not queued
        // behind.
        BigInteger nonce = nonce(head);
        BigInteger price = BigInteger.ZERO;
        for (Optional<ContractCall> call = goal.nextAfter(head); call.isPresent(); call = goal.nextAfter(head)) {
            BigInteger going = chain.rpc().number("eth_gasPrice");
            price = going.max(withAQuarterMore(price).min(going.multiply(MOST_TIMES_THE_GOING_PRICE)));
            String signed = sign(call.get(), nonce, price, head);
            long until = System.nanoTime() + patience.toNanos();
            for (int looks = 0; System.nanoTime() - until < 0; looks++) {
                // An error may only mean that this transaction is known, or that another has its nonce.
                Rpc.Answer answer = chain.rpc().askUntil(any -> true, "eth_sendRawTransaction", signed);
                if (answer.isError() && looks == 0) {
                    LOG.warn(
                            "The chain has not taken '{}' yet: {}",
                            call.get().name(),
                            Text.harmless(answer.error().path("message").asText()));
                }
                pause(looks);
                head = chain.head();
                if (!nonce(head).equals(nonce)) {
                    return true;
                }
            }
        }
        return false;
    }

    private String sign(ContractCall call, BigInteger nonce, BigInteger price, long head) {
        var trial = Map.of("from", key.address(), "to", call.to(), "data", call.data());
        Rpc.Answer estimate = chain.rpc()
                .askUntil(said -> !said.isError() || said.isRevert(), "eth_estimateGas", trial, Rpc.hex(head));
        if (estimate.isRevert()) {
            throw ChainException.refused("the contract refuses '" + call.name() + "'"
                    + EscrowContract.reason(estimate.error().path("data").asText()) + ".");
        }
        BigInteger gas = withAQuarterMore(Rpc.quantity(estimate.result()));
        if (chain.gasMoney(key.address(), head).compareTo(gas.multiply(price)) < 0) {
            throw ChainException.refused(key.address() + " cannot pay the gas for '" + call.name()
                    + "'. Send it some of the chain's own coin.");
        }
        return key.sign(
                RawTransaction.createTransaction(nonce, price, gas, call.to().hex(), call.data()), chain.id());
    }

    private BigInteger nonce(long block) {
        return chain.rpc().number("eth_getTransactionCount", key.address(), Rpc.hex(block));
    }

    private static BigInteger withAQuarterMore(BigInteger amount) {
        return amount.add(amount.shiftRight(2)).add(BigInteger.ONE);
    }

    private static void pause(int looks) {
        Rpc.pause(Collections.min(List.of(SLOWEST_LOOKS, FIRST_LOOK.multipliedBy(1L << Math.min(looks, 8)))));
    }
}

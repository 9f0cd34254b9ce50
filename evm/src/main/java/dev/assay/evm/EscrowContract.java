package dev.assay.evm;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import dev.assay.crypto.Sha256;
import dev.assay.workflow.chain.Address;
import dev.assay.workflow.chain.ChainException;
import dev.assay.workflow.chain.ChainJob;
import dev.assay.workflow.chain.Cheque;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.web3j.abi.datatypes.DynamicArray;
import org.web3j.abi.datatypes.DynamicBytes;
import org.web3j.abi.datatypes.generated.Bytes32;
import org.web3j.abi.datatypes.generated.Uint64;
import org.web3j.crypto.Hash;
import org.web3j.utils.Numeric;

/** The state, the events and the calls of {@code AssayEscrow.sol} for one token. Amounts are credits. */
public final class EscrowContract {
    private static final Map<String, String> ERRORS = Map.of(
            "JobHasEnded()", "the job has ended",
            "NotCovered()", "the deposits do not cover it",
            "NotSignedByOwner()", "the cheque is not the owner's",
            "NothingToCash()", "nothing is left to cash",
            "StillLocked()", "it is still locked",
            "StakeIsHeld()", "a job holds the stake",
            "TokenTakesAFee()", "the token takes a fee on transfers");

    private final Chain chain;
    private final Address token;
    private final Address address;
    private final Supplier<BigInteger> credit;

    public record JobFunds(long deposited, long free, long lockedUntil, boolean ended) {}

    public record Reservation(long reserved, long cashed, boolean open, boolean slashed) {}

    /** {@code leavesAt} is 0 until its payee has given notice. */
    public record Stake(long amount, long leavesAt, long openReservations) {}

    public enum Kind {
        FUNDED("Funded(address,bytes32,uint64)"),
        RESERVED("Reserved(address,bytes32,address,uint64)"),
        CASHED("Cashed(address,bytes32,address,uint64)"),
        RELEASED("Released(address,bytes32,address,uint64)"),
        SLASHED("Slashed(address,bytes32,address,uint64)"),
        ENDED("Ended(address,bytes32,uint64)");

        private final String topic;

        Kind(String signature) {
            this.topic = Hash.sha3String(signature);
        }
    }

    /** Something that happened to a job. {@code payee} is missing where it concerns the whole job. */
    public record JobEvent(Kind kind, Sha256 key, @Nullable Address payee, long credits) {}

    public EscrowContract(Chain chain, Address token) {
        this.chain = chain;
        this.token = token;
        this.address = Deployment.escrow(token).address();
        this.credit = Suppliers.memoize(() -> read(chain.head(), "CREDIT").get(0));
    }

    public Chain chain() {
        return chain;
    }

    public Address address() {
        return address;
    }

    public Address token() {
        return token;
    }

    /** The token's smallest units in one credit. */
    public BigInteger credit() {
        return credit.get();
    }

    public JobFunds job(Address owner, Sha256 key, long block) {
        List<BigInteger> words = read(block, "jobs", new Bytes32(jobId(owner, key)));
        return new JobFunds(
                number(words.get(0)),
                number(words.get(1)),
                number(words.get(2)),
                words.get(3).signum() > 0);
    }

    public Reservation reservation(Address owner, Sha256 key, Address payee, long block) {
        List<BigInteger> words = read(block, "reservations", new Bytes32(jobId(owner, key)), payee);
        return new Reservation(
                number(words.get(0)),
                number(words.get(1)),
                words.get(2).signum() > 0,
                words.get(3).signum() > 0);
    }

    public Stake stake(Address payee, Address owner, long block) {
        List<BigInteger> words = read(block, "stakes", payee, owner);
        return new Stake(number(words.get(0)), number(words.get(1)), number(words.get(2)));
    }

    /** An account's tokens, in their smallest unit. */
    public BigInteger units(Address account, long block) {
        return chain.read(ContractCall.of(token, "balanceOf", account), block).get(0);
    }

    /** Those of one job of this owner, or else of all. */
    public List<JobEvent> events(Address owner, @Nullable Sha256 key, long block) {
        List<JobEvent> events = new ArrayList<>();
        for (JsonNode log : logs(block, null, topic(owner), key == null ? null : "0x" + key.hex())) {
            JsonNode topics = log.path("topics");
            Stream.of(Kind.values())
                    .filter(kind -> kind.topic.equals(topics.path(0).asText()))
                    .forEach(kind -> events.add(new JobEvent(
                            kind,
                            new Sha256(topics.path(2).asText().substring(2)),
                            topics.has(3) ? addressIn(topics.path(3)) : null,
                            number(Rpc.quantity(log.path("data"))))));
        }
        return events;
    }

    /** The owners with whom a payee has ever staked. */
    public List<Address> stakedWith(Address payee, long block) {
        return logs(block, Hash.sha3String("Staked(address,address,uint64)"), null, topic(payee)).stream()
                .map(log -> addressIn(log.path("topics").path(1)))
                .distinct()
                .toList();
    }

    ContractCall call(String name, Object... arguments) {
        return ContractCall.of(address, name, arguments);
    }

    ContractCall reserve(Sha256 key, Map<Address, Long> totals, long lockedUntil) {
        var payees = new DynamicArray<>(
                org.web3j.abi.datatypes.Address.class,
                totals.keySet().stream().map(ContractCall::typed).toList());
        var amounts = new DynamicArray<>(
                Uint64.class, totals.values().stream().map(Uint64::new).toList());
        return call("reserve", key, payees, amounts, lockedUntil);
    }

    ContractCall cash(ChainJob job, Cheque cheque) {
        return call(
                "cash",
                job.owner(),
                job.key(),
                cheque.total(),
                new DynamicBytes(Numeric.hexStringToByteArray(cheque.signature())));
    }

    /** A call that takes so many credits from its sender, or first the approval that it needs: never for more than that. */
    ContractCall paying(Address payer, long credits, ContractCall call, long block) {
        BigInteger units = credit().multiply(BigInteger.valueOf(credits));
        BigInteger has = units(payer, block);
        // In an older block that is only looked at, the tokens may not have come yet.
        if (has.compareTo(units) < 0 && block == chain.head()) {
            throw ChainException.refused(
                    payer + " has tokens for " + has.divide(credit()) + " credits, and not for " + credits + ".");
        }
        BigInteger allowed = chain.read(ContractCall.of(token, "allowance", payer, address), block)
                .get(0);
        if (allowed.compareTo(units) >= 0) {
            return call;
        }
        // Some tokens take a new allowance only in place of none.
        return ContractCall.of(token, "approve", address, allowed.signum() > 0 ? BigInteger.ZERO : units);
    }

    static byte[] jobId(Address owner, Sha256 key) {
        return Hash.sha3(Numeric.hexStringToByteArray(ContractCall.encode(owner, key)));
    }

    /** The words for the data of a revert, if it is one of this contract's. */
    static String reason(String data) {
        return ERRORS.entrySet().stream()
                .filter(error ->
                        data.length() == 10 && Hash.sha3String(error.getKey()).startsWith(data))
                .map(error -> ": " + error.getValue())
                .findFirst()
                .orElse("");
    }

    private List<JsonNode> logs(long block, @Nullable String... topics) {
        return chain.logs(
                address,
                Arrays.asList(topics),
                number(read(block, "FIRST_BLOCK").get(0)),
                block);
    }

    private List<BigInteger> read(long block, String name, Object... arguments) {
        return chain.read(call(name, arguments), block);
    }

    private static String topic(Address account) {
        return "0x" + ContractCall.encode(account);
    }

    private static Address addressIn(JsonNode topic) {
        return new Address("0x" + topic.asText().substring(26));
    }

    /** Anybody can put a number into the contract that is too large for a long. */
    private static long number(BigInteger word) {
        return word.min(BigInteger.valueOf(Long.MAX_VALUE)).longValue();
    }
}

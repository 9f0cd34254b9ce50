package dev.assay.evm;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import dev.assay.workflow.chain.Address;
import dev.assay.workflow.chain.ChainException;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.web3j.utils.Numeric;

/** What can be read of a chain through one endpoint. */
public final class Chain {
    private static final long ANVIL = 31_337;
    private static final int USUAL_CONFIRMATIONS = 12;

    private final Rpc rpc;
    private final @Nullable Integer confirmations;
    private final Supplier<Long> id;

    public Chain(ChainSettings settings) {
        this.rpc = new Rpc(settings.rpc());
        this.confirmations = settings.confirmations();
        this.id = Suppliers.memoize(() -> rpc.number("eth_chainId").longValue());
    }

    public Rpc rpc() {
        return rpc;
    }

    public long id() {
        return id.get();
    }

    public long head() {
        return rpc.number("eth_blockNumber").longValue();
    }

    /** The latest block that is taken to be final. Anvil makes a block only for a transaction. */
    public long confirmed(long head) {
        int needed = confirmations != null ? confirmations : id() == ANVIL ? 1 : USUAL_CONFIRMATIONS;
        return Math.max(0, head - needed + 1);
    }

    /** In seconds since 1970, as a contract sees it in this block. */
    public long time(long block) {
        return Rpc.quantity(
                        rpc.call("eth_getBlockByNumber", Rpc.hex(block), false).path("timestamp"))
                .longValue();
    }

    /** The time that the next block will have, even if the chain has been standing still. */
    public long now() {
        return Math.max(time(head()), Instant.now().getEpochSecond());
    }

    public BigInteger gasMoney(Address account, long block) {
        return rpc.number("eth_getBalance", account, Rpc.hex(block));
    }

    boolean hasCode(Address contract, long block) {
        return rpc.call("eth_getCode", contract, Rpc.hex(block)).asText().length() > 2;
    }

    /** The words that a call returns. */
    List<BigInteger> read(ContractCall call, long block) {
        String words = Numeric.cleanHexPrefix(
                rpc.call("eth_call", Map.of("to", call.to(), "data", call.data()), Rpc.hex(block))
                        .asText());
        if (words.isEmpty() && hasCode(call.to(), head())) {
            // Before a contract was made, it held nothing.
            return Collections.nCopies(8, BigInteger.ZERO);
        }
        if (!words.matches("([0-9a-fA-F]{64}){1,8}")) {
            throw ChainException.refused("the chain has no such contract at " + call.to() + ". Check "
                    + ChainSettings.RPC + " and " + ChainSettings.TOKEN + ", or run 'assay chain deploy'.");
        }
        return Splitter.fixedLength(64)
                .splitToStream(words)
                .map(word -> new BigInteger(word, 16))
                .toList();
    }

    /** A contract's logs with these topics. Endpoints limit the range of blocks, so one that is refused is halved. */
    List<JsonNode> logs(Address contract, List<@Nullable String> topics, long first, long last) {
        List<JsonNode> logs = new ArrayList<>();
        long span = last - first + 1;
        for (long from = first; from <= last; ) {
            long to = Math.min(last, from + span - 1);
            boolean halvable = to > from;
            var filter =
                    Map.of("address", contract, "topics", topics, "fromBlock", Rpc.hex(from), "toBlock", Rpc.hex(to));
            Rpc.Answer answer = rpc.askUntil(said -> halvable || !said.isError(), "eth_getLogs", filter);
            if (answer.isError()) {
                span = (to - from + 1) / 2;
            } else {
                answer.result().forEach(logs::add);
                from = to + 1;
            }
        }
        return logs;
    }
}

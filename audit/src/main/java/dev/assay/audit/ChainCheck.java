package dev.assay.audit;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import dev.assay.audit.text.StatusText;
import dev.assay.evm.Chain;
import dev.assay.evm.ChainSettings;
import dev.assay.evm.EscrowContract;
import dev.assay.evm.EscrowContract.JobEvent;
import dev.assay.evm.EscrowContract.Kind;
import dev.assay.workflow.chain.Address;
import dev.assay.workflow.chain.ChainException;
import dev.assay.workflow.chain.ChainJob;
import dev.assay.workflow.chain.Chequebook;
import dev.assay.workflow.status.Payments;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What an audit has shown of pay in tokens.
 *
 * @param events missing unless a chain was asked
 */
public record ChainCheck(int cheques, @Nullable Events events) {
    private static final String PLACE = "the chain";

    /** What the chain has done with the job's credits so far. The rest is still in its escrow. */
    public record Events(int count, long cashed, long refunded, long burned) {}

    /**
     * Holds the chain's confirmed events against what a job or a request says that it paid.
     *
     * @throws AuditException at the first that differs
     */
    public ChainCheck against(Chain chain, Payments stated) {
        Chequebook book = requireNonNull(stated.chain());
        ChainJob job = book.job();
        if (chain.id() != job.chainId()) {
            throw ChainException.refused("the job paid on chain " + job.chainId() + ", and " + ChainSettings.RPC
                    + " names chain " + chain.id() + ".");
        }
        List<JobEvent> all =
                new EscrowContract(chain, job.token()).events(job.owner(), job.key(), chain.confirmed(chain.head()));
        require(
                sum(all, Kind.FUNDED) >= stated.deposited(),
                "it shows deposits of " + sum(all, Kind.FUNDED) + " credits, and not " + stated.deposited());
        require(all.isEmpty() || has(all, Kind.ENDED), "it does not show the end of the job");
        Set<Address> payees =
                book.hosts().values().stream().map(Chequebook.Line::address).collect(Collectors.toSet());
        all.forEach(event -> require(
                event.payee() == null || payees.contains(event.payee()),
                "it has " + event.payee() + " in the job, which is none of its hosts"));
        book.hosts().forEach((host, line) -> {
            List<JobEvent> own = all.stream()
                    .filter(event -> line.address().equals(event.payee()))
                    .toList();
            long paid = stated.paid().getOrDefault(host, 0L);
            require(sum(own, Kind.RESERVED) >= paid, "it has never reserved the " + paid + " credits of " + host);
            require(
                    sum(own, Kind.CASHED) <= paid,
                    host + " has cashed " + sum(own, Kind.CASHED) + " credits, and earned " + paid);
            require(
                    line.convicted() || !has(own, Kind.SLASHED),
                    "it has burned the stake of " + host + ", which was not convicted");
            require(sum(own, Kind.SLASHED) <= book.stake(), "it has burned more of " + host + " than the job's stake");
        });
        long refunded = all.stream()
                .dropWhile(event -> event.kind() != Kind.ENDED)
                .filter(event -> event.kind() == Kind.ENDED || event.kind() == Kind.RELEASED)
                .mapToLong(JobEvent::credits)
                .sum();
        return new ChainCheck(cheques, new Events(all.size(), sum(all, Kind.CASHED), refunded, sum(all, Kind.SLASHED)));
    }

    String line() {
        return "  chain         " + StatusText.count(cheques, "good cheque") + " within the pay for the work; "
                + (events == null
                        ? "--chain also checks the chain's events"
                        : StatusText.count(events.count, "event") + " agree, with " + events.cashed
                                + " credits cashed, " + events.refunded + " refunded and " + events.burned + " burned");
    }

    private static long sum(List<JobEvent> events, Kind kind) {
        return events.stream()
                .filter(event -> event.kind() == kind)
                .mapToLong(JobEvent::credits)
                .reduce(0, LongMath::saturatedAdd);
    }

    private static boolean has(List<JobEvent> events, Kind kind) {
        return events.stream().anyMatch(event -> event.kind() == kind);
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new AuditException(PLACE, otherwise);
        }
    }
}

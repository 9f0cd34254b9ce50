package dev.assay.evm;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.chain.Address;
import dev.assay.workflow.chain.ChainJob;
import dev.assay.workflow.chain.ChainTerms;
import dev.assay.workflow.chain.Cheque;
import dev.assay.workflow.chain.Chequebook;
import dev.assay.workflow.chain.SignedChequebook;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** What an owner does on the chain. Each call returns when that is confirmed, and may be made again. */
public record OwnerAccount(EscrowContract escrow, Transactor transactor) {
    // The job asks once a day, and a lock that was moved in between should not make it skip a day.
    private static final Duration WORTH_MOVING_THE_LOCK = Duration.ofHours(12);

    public static OwnerAccount open(ChainSettings settings) {
        Chain chain = new Chain(settings);
        return new OwnerAccount(
                new EscrowContract(chain, settings.requireToken()), new Transactor(chain, AccountKey.load(settings)));
    }

    public Address address() {
        return transactor.key().address();
    }

    public ChainJob job(JobKey job) {
        return new ChainJob(escrow.chain().id(), escrow.address(), escrow.token(), address(), ChainJob.keyOf(job));
    }

    public SignedChequebook sign(Chequebook book) {
        Map<HostName, Cheque> cheques = new TreeMap<>();
        book.hosts().forEach((host, line) -> {
            if (line.cheque() > 0) {
                cheques.put(host, ChainSignatures.cheque(transactor.key(), book.job(), line.address(), line.cheque()));
            }
        });
        return new SignedChequebook(book, cheques);
    }

    /** Makes the chain hold the book's deposits, slashes and reservations. Returns false if the job has ended there. */
    public boolean secure(Chequebook book) {
        long until = nextLock();
        transactor.reach(block -> toSecure(book, until, block));
        return !escrow.job(address(), book.job().key(), escrow.chain().head()).ended();
    }

    /** The same, and then takes back what is not reserved. A job that the chain has never heard of costs nothing. */
    public void end(Chequebook book) {
        long until = nextLock();
        Sha256 key = book.job().key();
        transactor.reach(block -> toSecure(book, until, block).or(() -> {
            EscrowContract.JobFunds funds = escrow.job(address(), key, block);
            return funds.ended() || funds.deposited() == 0 ? Optional.empty() : Optional.of(escrow.call("end", key));
        }));
    }

    /**
     * What is still in the escrow of one job.
     *
     * @param reserved for each payee whose reservation is open, less what it has cashed
     */
    public record OpenEscrow(Sha256 key, long free, Map<Address, Long> reserved, long lockedUntil, boolean ended) {
        public long credits() {
            return free + reserved.values().stream().mapToLong(Long::longValue).sum();
        }
    }

    public List<OpenEscrow> openEscrows(long block) {
        Map<Sha256, Set<Address>> payees = new LinkedHashMap<>();
        for (EscrowContract.JobEvent event : escrow.events(address(), null, block)) {
            Set<Address> open = payees.computeIfAbsent(event.key(), key -> new LinkedHashSet<>());
            if (event.kind() == EscrowContract.Kind.RESERVED) {
                open.add(requireNonNull(event.payee()));
            } else if (event.kind() == EscrowContract.Kind.RELEASED) {
                open.remove(event.payee());
            }
        }
        List<OpenEscrow> escrows = new ArrayList<>();
        payees.forEach((key, open) -> {
            EscrowContract.JobFunds funds = escrow.job(address(), key, block);
            Map<Address, Long> reserved = new LinkedHashMap<>();
            for (Address payee : open) {
                EscrowContract.Reservation reservation = escrow.reservation(address(), key, payee, block);
                reserved.put(payee, reservation.reserved() - reservation.cashed());
            }
            if (!funds.ended() || !reserved.isEmpty()) {
                escrows.add(new OpenEscrow(key, funds.free(), reserved, funds.lockedUntil(), funds.ended()));
            }
        });
        return escrows;
    }

    /** Ends each job whose lock has run out, takes back all that is left of it, and returns how much that was. */
    public long reclaim() {
        long head = escrow.chain().head();
        long now = escrow.chain().time(head);
        long credits = 0;
        for (OpenEscrow open : openEscrows(head)) {
            if (now > open.lockedUntil) {
                transactor.reach(block -> toReclaim(open, block));
                credits += open.credits();
            }
        }
        return credits;
    }

    private Optional<ContractCall> toReclaim(OpenEscrow open, long block) {
        if (!escrow.job(address(), open.key, block).ended()) {
            return Optional.of(escrow.call("end", open.key));
        }
        return open.reserved.keySet().stream()
                .filter(payee ->
                        escrow.reservation(address(), open.key, payee, block).open())
                .findFirst()
                .map(payee -> escrow.call("release", address(), open.key, payee));
    }

    private long nextLock() {
        return escrow.chain().now() + ChainTerms.LOCK.toSeconds();
    }

    private Optional<ContractCall> toSecure(Chequebook book, long until, long block) {
        Sha256 key = book.job().key();
        EscrowContract.JobFunds funds = escrow.job(address(), key, block);
        if (funds.ended()) {
            return Optional.empty();
        }
        if (funds.deposited() < book.deposited()) {
            ContractCall fund = escrow.call("fund", key, book.deposited(), until);
            return Optional.of(escrow.paying(address(), book.deposited() - funds.deposited(), fund, block));
        }
        Map<Address, Long> raised = new LinkedHashMap<>();
        for (Chequebook.Line line : book.hosts().values()) {
            EscrowContract.Reservation reservation = escrow.reservation(address(), key, line.address(), block);
            if (line.convicted() && book.stake() > 0 && !reservation.slashed()) {
                return Optional.of(escrow.call("slash", key, line.address(), book.stake()));
            }
            if (reservation.reserved() < line.reserved()) {
                raised.put(line.address(), line.reserved());
            }
        }
        boolean lockIsOld = funds.deposited() > 0 && funds.lockedUntil() < until - WORTH_MOVING_THE_LOCK.toSeconds();
        return raised.isEmpty() && !lockIsOld ? Optional.empty() : Optional.of(escrow.reserve(key, raised, until));
    }
}

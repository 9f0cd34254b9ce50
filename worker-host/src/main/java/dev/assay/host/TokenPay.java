package dev.assay.host;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.assay.activities.Heartbeat;
import dev.assay.activities.host.LeaseSlot;
import dev.assay.crypto.Identity;
import dev.assay.evm.ChainSignatures;
import dev.assay.evm.PayeeAccount;
import dev.assay.gateway.wire.GatewayLink;
import dev.assay.orchestration.activity.PayeeActivities;
import dev.assay.workflow.chain.ChainException;
import dev.assay.workflow.chain.ChainJob;
import dev.assay.workflow.chain.ChainTerms;
import dev.assay.workflow.chain.Payee;
import dev.assay.workflow.chain.PayeeBook;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Text;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the terms of jobs that pay in tokens, and cashes their cheques when the time has come. */
final class TokenPay implements PayeeActivities, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TokenPay.class);
    private static final Duration RAREST_VISITS = Duration.ofMinutes(10);
    private static final int QUIET_FOR_EACH_PAUSE = 10;

    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor(
            new ThreadFactoryBuilder().setNameFormat("cheques").setDaemon(true).build());
    private final HostName name;
    private final Identity identity;
    private final TokenPolicy policy;
    private final double lowestPrice;
    private final PayeeBooks books;
    private final GatewayLink link;
    private final LeaseSlot slot;
    private final Map<JobKey, Long> lastHeld = new HashMap<>();
    private final Map<JobKey, Long> lastVisit = new HashMap<>();
    private boolean started;

    TokenPay(
            HostName name,
            Identity identity,
            TokenPolicy policy,
            double lowestPrice,
            PayeeBooks books,
            GatewayLink link,
            LeaseSlot slot) {
        this.name = name;
        this.identity = identity;
        this.policy = policy;
        this.lowestPrice = lowestPrice;
        this.books = books;
        this.link = link;
        this.slot = slot;
    }

    /** Starts to look after the cheques, unless it has. That needs no owner. */
    synchronized void start() {
        if (!started && !policy.equals(TokenPolicy.NONE)) {
            started = true;
            var unused = clock.scheduleWithFixedDelay(this::visitThoseThatAreDue, 0, 1, TimeUnit.SECONDS);
        }
    }

    /** For a host that is leaving, and may not be back before a lock ends. */
    void cashAll() {
        books.all().stream().filter(book -> !book.closed()).forEach(book -> visit(book, true));
    }

    @Override
    public Enrolled enrol(EnrolTask task) {
        return Heartbeat.during(heartbeat -> {
            try {
                Payee payee = accept(task.lease().job(), task.terms());
                return new Enrolled(
                        payee, books.of(task.lease().job()).orElseThrow().rows(), null);
            } catch (ChainException e) {
                LOG.info(
                        "Declining job {}: {}", Text.harmless(task.lease().job().id()), e.getMessage());
                return new Enrolled(null, 0, e.getMessage());
            }
        });
    }

    private Payee accept(JobKey job, ChainTerms terms) {
        PayeeAccount account = policy.account().get();
        if (terms.lagCredits() > policy.mostUnpaid()) {
            throw ChainException.refused("the job's cheques may lag by " + terms.lagCredits()
                    + " credits, and --max-unpaid allows " + policy.mostUnpaid() + ".");
        }
        if (!(terms.price().creditsPerTflop() >= lowestPrice)) {
            throw ChainException.refused("the job's terms pay less than its offer, and than --min-price.");
        }
        // Otherwise one cheque could be shown for two jobs.
        if (!terms.job().key().equals(ChainJob.keyOf(job))) {
            throw ChainException.refused("the terms name another job's escrow.");
        }
        var unusedUnlessForeign = onceTheChainAnswers(() -> {
            if (policy.stakesByItself() && terms.stake() > 0) {
                account.stake(terms.job().owner(), terms.stake());
            }
            return account.cover(terms.job());
        });
        PayeeBook book = books.open(PayeeBook.open(job, terms, account.address(), System.currentTimeMillis()));
        if (!book.terms().equals(terms) || !book.payee().equals(account.address())) {
            throw ChainException.refused("the job has changed its terms, or this host its address.");
        }
        var unused = books.change(job, known -> known.withClosed(false));
        return ChainSignatures.payee(account.transactor().key(), terms.job(), name, identity);
    }

    /** Waits out an outage, for as long as the task is wanted. */
    static <T> T onceTheChainAnswers(Supplier<T> call) {
        while (true) {
            try {
                return call.get();
            } catch (ChainException e) {
                if (!e.isPassing() || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                LOG.warn("This host waits for the chain: {}", e.getMessage());
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(500));
            }
        }
    }

    /** A job ends soon after it lets its hosts go, so the longer ago that was, the rarer the visits. */
    private void visitThoseThatAreDue() {
        for (PayeeBook book : books.all()) {
            long now = System.currentTimeMillis();
            boolean held = slot.job().equals(Optional.of(book.job()));
            long quiet = now - lastHeld.merge(book.job(), now, (before, unused) -> held ? now : before);
            long pause =
                    held ? RAREST_VISITS.toMillis() : Math.min(RAREST_VISITS.toMillis(), quiet / QUIET_FOR_EACH_PAUSE);
            if (!book.closed() && now - lastVisit.getOrDefault(book.job(), 0L) >= pause) {
                lastVisit.put(book.job(), now);
                visit(book, false);
            }
        }
    }

    private void visit(PayeeBook book, boolean cashNow) {
        try {
            Cashier.Visit visit = new Cashier(policy.account().get(), link).visit(book, cashNow, books::keepCheque);
            // A task that came meanwhile has opened it again.
            if (visit.book().closed()
                    && books.change(book.job(), now -> now.withClosed(now.rows() == book.rows()))
                            .closed()) {
                LOG.info(
                        "Job {} has paid {} credits for work worth {}",
                        Text.harmless(book.job().id()),
                        visit.cashed(),
                        book.worked());
            }
        } catch (RuntimeException e) {
            if (!clock.isShutdown()) {
                LOG.warn(
                        "Cannot see to the cheque of job {} now; 'assay chain cash' tries again: {}",
                        Text.harmless(book.job().id()),
                        e.getMessage());
            }
        }
    }

    @Override
    public void close() {
        clock.shutdownNow();
    }
}

package dev.assay.host;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.assay.activities.Heartbeat;
import dev.assay.activities.host.AvailabilityTasks;
import dev.assay.crypto.Sha256;
import dev.assay.evm.PayeeAccount;
import dev.assay.gateway.wire.GatewayLink;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.workflow.chain.ChainException;
import dev.assay.workflow.chain.ChainTerms;
import dev.assay.workflow.chain.PayeeBook;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.Batching;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.ShardRound;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptor;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Lets a priced task run only if the chain, by the host's own endpoint, covers it, and the cheques have kept up. */
final class PayGuard extends WorkerInterceptorBase {
    // The owner's endpoint may be some blocks ahead, or count fewer confirmations.
    private static final int LOOKS_FOR_A_RESERVATION = 10;
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

    private final TokenPolicy policy;
    private final boolean tokensOnly;
    private final PayeeBooks books;
    private final GatewayLink link;
    private final LongSupplier uploads;

    /** Nothing but a reorganisation can shrink a reservation before its lock ends. */
    private final Cache<JobKey, PayeeAccount.Cover> seen =
            CacheBuilder.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).build();

    /** Each task is counted before the next is checked, or many could pass against one reservation. */
    private final Semaphore turn = new Semaphore(1, true);

    private record Priced(JobKey job, int round, ToLongFunction<ChainTerms> rows) {}

    PayGuard(TokenPolicy policy, boolean tokensOnly, PayeeBooks books, GatewayLink link, LongSupplier uploads) {
        this.uploads = uploads;
        this.policy = policy;
        this.tokensOnly = tokensOnly;
        this.books = books;
        this.link = link;
    }

    @Override
    public ActivityInboundCallsInterceptor interceptActivity(ActivityInboundCallsInterceptor next) {
        return new ActivityInboundCallsInterceptorBase(next) {
            private @Nullable ActivityExecutionContext context;

            @Override
            public void init(ActivityExecutionContext given) {
                context = given;
                super.init(given);
            }

            @Override
            public ActivityOutput execute(ActivityInput input) {
                return priced(input.getArguments()[0])
                        .map(task -> guard(
                                requireNonNull(context), input.getArguments()[0], task, () -> super.execute(input)))
                        .orElseGet(() -> super.execute(input));
            }
        };
    }

    private <T> T guard(ActivityExecutionContext context, Object message, Priced task, Supplier<T> work) {
        if (books.of(task.job).isEmpty()) {
            if (tokensOnly) {
                throw AvailabilityTasks.routine("it works only for tokens");
            }
            return work.get();
        }
        // By its content, since the owner chooses every id.
        String id = Sha256.of(Json.bytes(message)).hex();
        UnaryOperator<PayeeBook> counted = known -> known.after(id, task.round, task.rows.applyAsLong(known.terms()));
        var unusedTurn = Heartbeat.during(context, heartbeat -> takeTurn());
        try {
            try {
                Heartbeat.during(context, heartbeat -> {
                    requireCovered(books.of(task.job).orElseThrow(), counted);
                    return true;
                });
            } catch (ChainException e) {
                throw AvailabilityTasks.routine(String.valueOf(e.getMessage()));
            }
            return counting(task.job, counted, work);
        } finally {
            turn.release();
        }
    }

    private boolean takeTurn() {
        try {
            turn.acquire();
            return true;
        } catch (InterruptedException e) {
            throw new CancellationException("the task was stopped");
        }
    }

    private <T> T counting(JobKey job, UnaryOperator<PayeeBook> counted, Supplier<T> work) {
        long uploadsBefore = uploads.getAsLong();
        boolean answered = false;
        try {
            T result = work.get();
            answered = true;
            return result;
        } finally {
            // An owner could take the upload, and then make the task fail.
            if (answered || uploads.getAsLong() != uploadsBefore) {
                var unused = books.change(job, counted);
            }
        }
    }

    private void requireCovered(PayeeBook before, UnaryOperator<PayeeBook> counted) {
        PayeeAccount account = policy.account().get();
        new Cashier(account, link).withLatestCheque(before).ifPresent(books::keepCheque);
        PayeeBook book = counted.apply(books.of(before.job()).orElseThrow());
        if (book.isBehind()) {
            throw ChainException.refused("its cheques are too far behind: it has one for " + book.chequeTotal()
                    + " credits, and would have worked for " + book.worked());
        }
        PayeeAccount.Cover cover = seen.getIfPresent(book.job());
        for (int looks = 0; cover == null || !covers(cover, book); looks++) {
            if (cover != null && (looks == LOOKS_FOR_A_RESERVATION || cover.ended())) {
                throw ChainException.refused("the chain shows it no reservation of " + book.worked()
                        + " credits for a running job, locked for " + ChainTerms.LEAST_LOCK.toDays() + " more days");
            }
            if (looks > 0) {
                Uninterruptibles.sleepUninterruptibly(BETWEEN_LOOKS);
            }
            cover = TokenPay.onceTheChainAnswers(
                    () -> account.cover(book.terms().job()));
            seen.put(book.job(), cover);
        }
    }

    private static boolean covers(PayeeAccount.Cover cover, PayeeBook book) {
        return !cover.ended()
                && cover.reserved() >= book.worked()
                && cover.lockLeft().compareTo(ChainTerms.LEAST_LOCK) >= 0;
    }

    private static Optional<Priced> priced(@Nullable Object task) {
        if (task instanceof HostActivities.TrainTask training) {
            return Optional.of(priced(
                    training.lease(), training.work(), List.of(training.work().whole())));
        }
        if (task instanceof HostActivities.ReplayTask replay) {
            return Optional.of(priced(replay.lease(), replay.work(), replay.ranges()));
        }
        return task instanceof HostActivities.PredictTask prediction
                ? Optional.of(new Priced(
                        prediction.lease().job(), 0, terms -> prediction.part().rows()))
                : Optional.empty();
    }

    private static Priced priced(Lease lease, ShardRound work, List<SegmentRange> ranges) {
        return new Priced(
                lease.job(),
                work.round(),
                terms -> work.rows(
                        new Batching(
                                terms.shardRows().get(work.shard()),
                                work.recipe().batchSize()),
                        ranges));
    }
}

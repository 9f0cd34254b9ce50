package dev.assay.orchestration.round;

import dev.assay.orchestration.ledger.Backing;
import dev.assay.orchestration.pool.HostPool;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.spec.Verifies;
import dev.assay.workflow.status.Journal;
import java.util.Optional;

/** Puts the parts of a job's rounds together. Each gets what it needs through its constructor, and none gets this. */
public final class RoundWiring {
    private final Terms terms;
    private final Journal journal;
    private final Payroll payroll;
    private final HostPool pool;
    private final Tasks tasks;
    private final Convictions convictions;
    private final Referee referee;
    private final Optional<Disputes> disputes;
    private final Verification verification;

    public RoundWiring(Terms terms, Journal journal, Payroll payroll, Backing backing, HostPool pool) {
        this(terms, journal, payroll, backing, pool, /* inAGroup= */ false);
    }

    RoundWiring(Terms terms, Journal journal, Payroll payroll, Backing backing, HostPool pool, boolean inAGroup) {
        this.terms = terms;
        this.journal = journal;
        this.payroll = payroll;
        this.pool = pool;
        this.tasks = new Tasks(
                terms,
                journal,
                payroll,
                backing,
                pool.held(),
                pool.conduct(),
                pool.errands(),
                new OwnerCalls(terms.job(), inAGroup));
        this.convictions = new Convictions(terms.key(), journal, payroll, backing, pool.paces(), pool.held());
        this.referee = new Referee(terms.plan(), journal, pool.held(), tasks, convictions);
        var witnesses = new Witnesses(payroll, pool.held(), tasks, convictions);
        this.disputes = Optional.of(new Disputes(pool.chooser(), witnesses, referee, tasks, convictions))
                .filter(narrowed -> terms.narrowsDisputes());
        this.verification = new Verification(
                terms.job().verify(),
                journal,
                new ResultChecks(tasks, convictions, this::prove),
                new Openings(journal, tasks, convictions),
                new SlowOpenings(journal, pool.errands(), pool.chooser(), pool.conduct()),
                new Verifiers(
                        terms,
                        journal,
                        payroll,
                        pool.held(),
                        pool.chooser(),
                        pool.errands(),
                        tasks,
                        convictions,
                        referee),
                referee,
                disputes);
    }

    public Training onPackedData(Progress progress) {
        Verifies earlier = terms.job().verifies();
        if (earlier != null) {
            return training(new RepeatedShards(packed(), earlier, referee), progress);
        }
        return training(
                terms.job().trainsInGroups()
                        ? new GroupedShards(new Groups(terms, journal, payroll, pool, tasks, convictions, packed()))
                        : packed(),
                progress);
    }

    PackedShards packed() {
        var trainers =
                new Trainers(terms, journal, payroll, pool.held(), pool.chooser(), pool.stragglers(), tasks, referee);
        return new PackedShards(terms, pool.chooser(), pool.conduct(), trainers, verification);
    }

    Tasks tasks() {
        return tasks;
    }

    /** No referee has the sites' rows. */
    public Training atSites(Progress progress) {
        var checks = new ResultChecks(tasks, convictions, result -> Optional.empty());
        var scores = new SiteScores(terms, journal, pool.held(), pool.conduct(), tasks);
        return training(new SiteShards(terms, journal, pool.held(), pool.conduct(), tasks, checks, scores), progress);
    }

    private Training training(ShardSource source, Progress progress) {
        Shards shards = new Shards(terms, source, payroll, tasks);
        Lookahead lookahead = new Lookahead(terms, payroll, shards, tasks.traffic());
        Round round = new Round(terms, journal, source, shards, lookahead, tasks, verification, convictions);
        Review review = new Review(terms, journal, source, referee, disputes, convictions);
        return new Training(
                terms,
                journal,
                pool.held(),
                pool::watchClocks,
                tasks.spent(),
                source,
                shards,
                lookahead,
                round,
                review,
                progress);
    }

    private Optional<Verdict> prove(CheckedResult result) {
        return verification.refute(result).or(() -> verification.prove(result));
    }
}

package dev.assay.orchestration.round;

import dev.assay.orchestration.pool.HostPool;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.status.Journal;

/** The parts that all of a job's shard-rounds work with. */
record Parts(
        Terms terms,
        Journal journal,
        HostPool pool,
        Tasks tasks,
        Referee referee,
        Replays replays,
        Verification verification) {
    static Parts of(Terms terms, Journal journal, HostPool pool) {
        Tasks tasks = new Tasks(terms, journal, pool);
        Referee referee = new Referee(terms, pool, tasks);
        Replays replays = new Replays(terms, pool, tasks, referee);
        return new Parts(
                terms, journal, pool, tasks, referee, replays, new Verification(terms, journal, pool, tasks, replays));
    }
}

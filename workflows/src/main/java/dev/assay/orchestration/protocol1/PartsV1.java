package dev.assay.orchestration.protocol1;

import dev.assay.workflow.job.Terms;

/** The parts that all of a job's shard-rounds work with. */
record PartsV1(
        Terms terms,
        JournalV1 journal,
        HostPoolV1 pool,
        TasksV1 tasks,
        RefereeV1 referee,
        ReplaysV1 replays,
        VerificationV1 verification) {
    static PartsV1 of(Terms terms, JournalV1 journal, HostPoolV1 pool) {
        TasksV1 tasks = new TasksV1(terms, journal, pool);
        RefereeV1 referee = new RefereeV1(terms, pool, tasks);
        ReplaysV1 replays = new ReplaysV1(terms, pool, tasks, referee);
        return new PartsV1(
                terms,
                journal,
                pool,
                tasks,
                referee,
                replays,
                new VerificationV1(terms, journal, pool, tasks, replays));
    }
}

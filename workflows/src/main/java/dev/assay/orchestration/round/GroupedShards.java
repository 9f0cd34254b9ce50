package dev.assay.orchestration.round;

import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Statement;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.flow.Branch;
import dev.assay.orchestration.flow.Parallel;
import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.orchestration.pool.Stragglers;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.spec.Sync;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.verification.Draw;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.Workflow;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The shards of a large job. Each round they go to groups first, and the job itself trains only what those leave. */
final class GroupedShards extends ArrangedShards {
    // Each answer is two events, and a server with default settings buffers a hundred during one workflow task.
    private static final int HOSTS_IN_A_GROUP = 32;
    private static final int SHARDS_IN_A_GROUP = 64;
    private static final int STARTING_AT_ONCE = 3;
    private static final long PROMPT_MILLIS = 500;

    private final Terms terms;

    private final Groups groups;
    private final HeldHosts held;
    private final Payroll payroll;
    private final Map<Integer, Shard> accepted = new HashMap<>();
    private boolean due;
    private int starting;

    GroupedShards(Groups groups) {
        super(groups.packed());
        this.groups = groups;
        this.terms = groups.terms();

        this.held = groups.pool().held();
        this.payroll = groups.payroll();
    }

    @Override
    public void deal() {
        packed.deal();
        accepted.clear();
        due = true;
    }

    @Override
    public Sync sync() {
        return Sync.ALL;
    }

    @Override
    public List<Integer> lineUp(Progress progress) {
        try {
            List<Integer> left = due ? terms.shards() : List.of();
            while (left.size() > SHARDS_IN_A_GROUP) {
                Workflow.await(() -> held.size() > 0);
                train(progress, left);
                List<Integer> still = left.stream()
                        .filter(shard -> !accepted.containsKey(shard))
                        .toList();
                left = still.size() == left.size() && held.size() > 0 ? List.of() : still;
            }
        } finally {
            due = false;
        }
        return terms.shards();
    }

    @Override
    public Shard shard(Progress progress, int index) {
        return Objects.requireNonNullElseGet(accepted.remove(index), () -> packed.shard(progress, index));
    }

    @Override
    public List<JobStatus.Shard> beforeLineUp() {
        JobStatus.Stage open = held.size() == 0 ? JobStatus.Stage.WAITING : JobStatus.Stage.TRAINING;
        return terms.shards().stream()
                .filter(shard -> due)
                .map(shard -> accepted.containsKey(shard)
                        ? accepted.get(shard).status()
                        : new JobStatus.Shard(shard, open, packed.chooser().home(shard)))
                .toList();
    }

    /** A shard goes where its host does, so its rows move once. A team with many shards takes several groups in turn. */
    private void train(Progress progress, List<Integer> shards) {
        List<HostName> hosts = byLot(progress);
        int teams = IntMath.divide(hosts.size(), HOSTS_IN_A_GROUP, RoundingMode.CEILING);
        Map<Integer, List<Integer>> byTeam = shards.stream()
                .collect(Collectors.groupingBy(
                        shard -> {
                            int place = hosts.indexOf(Objects.requireNonNullElse(
                                    packed.chooser().home(shard), hosts.get(shard % hosts.size())));
                            return (place < 0 ? shard : place) % teams;
                        },
                        TreeMap::new,
                        Collectors.toList()));
        long spareForEach = spareRows(progress.round() + 1, shards) / shards.size();
        Parallel.forEach(byTeam.entrySet(), share -> {
            List<HeldHost> team = new ArrayList<>();
            try {
                for (int place = share.getKey(); place < hosts.size(); place += teams) {
                    held.take(hosts.get(place)).ifPresent(team::add);
                }
                for (List<Integer> some : Lists.partition(share.getValue(), SHARDS_IN_A_GROUP)) {
                    inItsTurn(
                            team.size(),
                            () -> groups.run(
                                    progress,
                                    some,
                                    team.stream().filter(held::holds).toList(),
                                    spareForEach * some.size(),
                                    shard -> accepted.put(shard.work().shard(), shard)));
                }
            } finally {
                team.forEach(host -> held.free(host.name()));
            }
        });
    }

    /**
     * All groups at once would swamp the owner's side, until hosts lost their tasks for waiting. So a group has its turn
     * until it ends, or has had the time to serve its hosts and the owner keeps up.
     */
    private void inItsTurn(int hosts, Runnable group) {
        Workflow.await(() -> starting < STARTING_AT_ONCE);
        starting++;
        Branch<Boolean> running = Branch.start(() -> {
            group.run();
            return true;
        });
        try {
            Duration toServe = Stragglers.TO_SERVE_A_HOST.multipliedBy((long) STARTING_AT_ONCE * Math.max(1, hosts));
            boolean over = false;
            while (!over) {
                over = Workflow.await(toServe, running::isDone) || ownerKeepsUp();
            }
        } catch (CanceledFailure | ActivityFailure e) {
            running.cancel();
            throw e;
        } finally {
            starting--;
        }
        var unused = running.get();
    }

    private static boolean ownerKeepsUp() {
        long asked = Workflow.currentTimeMillis();
        var unused = Stubs.owner("whether there is room for another group").hadOutage(asked);
        return Workflow.currentTimeMillis() - asked < PROMPT_MILLIS;
    }

    /** Verifiers are drawn within a group, so no host may choose its own. None learns the hash of the dataset. */
    private List<HostName> byLot(Progress progress) {
        Sha256 seed = Statement.of("assay/groups/1")
                .hash(terms.plan().dataset().blob().sha256())
                .text(terms.key().run())
                .number(progress.round())
                .sha256();
        return new Draw(seed, List.of()).verifiers(held.names());
    }

    /** For replays: enough to repeat all of the work, or as much of that as the job can spare. */
    private long spareRows(int round, List<Integer> shards) {
        long rows = terms.trainingRows(round, shards) * terms.job().verify().verifiers();
        while (rows > 0 && !payroll.canSpare(rows)) {
            rows = rows * 9 / 10;
        }
        return rows;
    }
}

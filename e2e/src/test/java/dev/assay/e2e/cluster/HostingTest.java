package dev.assay.e2e.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.assay.activities.Heartbeat;
import dev.assay.activities.host.Conditions;
import dev.assay.audit.text.StatusText;
import dev.assay.compute.model.Engines;
import dev.assay.dataset.Manifest;
import dev.assay.executor.Numerics;
import dev.assay.host.Host;
import dev.assay.host.Policy;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.activity.HostActivities.Trained;
import dev.assay.store.MeteredStore;
import dev.assay.workflow.Events;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.TaskPlace;
import dev.assay.workflow.host.Presence;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.Traffic;
import dev.assay.workflow.verification.Suspicion;
import dev.assay.workflow.waiting.Obstacle;
import io.temporal.activity.Activity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A host as its operator sets it up: the device that it shares, what it allows, and how it leaves. */
class HostingTest extends ProtocolTest {
    private static final String ENDLESS = "{'training': {'rounds': 5000}}";
    private static final Engines PLAIN = Engines.installed(Numerics.DEFAULT);

    @Test
    void twoHostsOnOneSlotNeverComputeAtOnce() throws Exception {
        AtomicInteger computing = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        Engines watched = Altered.engines("cpu", (real, start, steps) -> {
            most.accumulateAndGet(computing.incrementAndGet(), Math::max);
            try {
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
                return real.runSegment(start, steps.iterator());
            } finally {
                computing.decrementAndGet();
            }
        });
        cluster.host("a", sharing(), watched);
        cluster.host("b", sharing(), watched);

        // Each job takes its own host, so only the lock keeps them apart.
        List<JobEntry> jobs = List.of(
                cluster.start("{'training': {'rounds': 2}, 'hosts': {'only': ['a']}}"),
                cluster.start("{'training': {'rounds': 1}, 'hosts': {'only': ['b']}}"));

        for (JobEntry job : jobs) {
            cluster.cleanResult(job);
        }
        assertThat(most).hasValue(1);
    }

    @Test
    void flockBlocksBothHostsUntilItIsKilled() throws Exception {
        Path lock = Files.writeString(folder.resolve("slot"), "another program's\n");
        Object inode = Files.getAttribute(lock, "unix:ino");
        cluster.host("a", sharing(), PLAIN);
        cluster.host("b", sharing(), PLAIN);
        Process holder = flock(lock);
        try {
            for (String host : List.of("a", "b")) {
                assertThat(awaitState(host, Presence.State.BLOCKED).detail())
                        .isEqualTo("held by flock (pid " + holder.pid() + ")");
            }
            JobEntry job = cluster.start(ONE_ROUND);
            cluster.awaitStatus(job, status -> status.state() == JobState.AWAITING_HOSTS);
            await().during(Duration.ofSeconds(1))
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> cluster.workflow(job).status().hosts().isEmpty());

            holder.destroyForcibly();

            cluster.cleanResult(job);
        } finally {
            holder.destroyForcibly();
        }
        assertThat(Files.getAttribute(lock, "unix:ino")).isEqualTo(inode);
        assertThat(lock).hasContent("another program's");
    }

    @Test
    void hostThatWorksKeepsOtherProgramsOutAndIsNamedToOtherHosts() throws Exception {
        cluster.host("a", sharing(), PLAIN);
        cluster.host("b", sharing(), PLAIN);
        JobEntry job = cluster.start("{'training': {'rounds': 5000}, 'hosts': {'only': ['a']}}");

        assertThat(awaitState("b", Presence.State.BLOCKED).detail()).startsWith("held by assay host a (pid ");
        assertThat(new ProcessBuilder("flock", "-n", folder.resolve("slot").toString(), "true")
                        .start()
                        .waitFor())
                .isOne();

        cluster.workflow(job).stop();
        awaitState("b", Presence.State.IDLE);
    }

    @Test
    void modelOverTheLimitIsLeftToOtherHostsAndTheStatusSaysWhy() throws Exception {
        cluster.host("a", new Policy(null, new Conditions(1_000, 0, List.of()), 0, false, null), PLAIN);
        cluster.host("without", new Engines(List.of(), Numerics.DEFAULT));
        JobEntry job = cluster.start(ONE_ROUND);
        cluster.awaitStatus(
                job,
                status -> status.state() == JobState.AWAITING_HOSTS
                        && String.join("\n", StatusText.summary(status))
                                .matches(
                                        "(?s).*a takes no model.*--max-model-size.*without does not allow.*--executors djl.*"));
        cluster.honest("b");

        cluster.cleanResult(job);
        assertThat(cluster.bundle(job).hosts()).containsOnlyKeys(new HostName("b"));
    }

    @Test
    void hostTakesOnlyTheJobThatItHasTheMemoryFor() throws Exception {
        cluster.honest("a");
        JobEntry large = cluster.start("{'hosts': {'memoryGiB': 1000000}}");
        cluster.awaitStatus(
                large,
                status -> status.waiting() != null
                        && status.waiting().hosts().get(0).obstacle() == Obstacle.MEMORY);

        cluster.runClean("{'hosts': {'memoryGiB': 0.1}, 'shards': 1, 'training': {'rounds': 1}}");
        assertThat(cluster.workflow(large).status().estimate()).isNull();
    }

    @Test
    void decryptedDataGoesWithTheJobAndEncryptedChunksAreFetchedOnce() throws Exception {
        cluster.host("a", TestCluster.ON_DISK, PLAIN);
        cluster.host("keeper", new Policy(null, new Conditions(Long.MAX_VALUE, 0, List.of()), 0, true, null), PLAIN);
        MeteredStore traffic = cluster.part("a", MeteredStore.class);
        String alone = "{'training': {'rounds': 2}, 'hosts': {'only': ['a']}}";

        Traffic counted = cluster.runClean(alone).rounds().stream()
                .map(round -> round.traffic().get(new HostName("a")))
                .reduce(Traffic::plus)
                .orElseThrow();
        long first = traffic.received();
        assertThat(counted).isEqualTo(new Traffic(traffic.sent(), first));
        cluster.runClean(alone);
        cluster.runClean("{'training': {'rounds': 1}, 'hosts': {'only': ['keeper']}}");

        long chunks =
                Manifest.open(
                                cluster.vault,
                                JobParser.parse(cluster.input("{}")).data().packed())
                        .shards()
                        .stream()
                        .flatMap(List::stream)
                        .mapToLong(entry -> entry.chunk().blob().size())
                        .sum();
        assertThat(traffic.received() - first).isEqualTo(first - chunks);
        assertThat(cluster.folder.resolve("a/checkpoints")).isEmptyDirectory();
        assertThat(cluster.folder.resolve("keeper/checkpoints")).isNotEmptyDirectory();
        assertThat(cluster.folder.resolve("keeper/cache")).isEmptyDirectory();
    }

    @Test
    void drainingHostFinishesItsTaskAndProvesIt() throws Exception {
        CountDownLatch training = new CountDownLatch(1);
        cluster.honest("b");
        Host leaving = cluster.host("a", Altered.engines("cpu", (real, start, steps) -> {
            if (Altered.isJob(steps)) {
                training.countDown();
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
            }
            return real.runSegment(start, steps.iterator());
        }));
        String job = "{'hosts': {'min': 2}, 'shards': 2}";
        JobEntry started = cluster.start(job);
        training.await();

        leaving.drain();
        leaving.close();

        Events events = Events.of(cluster.cleanResult(started));
        assertThat(events.firstLossOf("a").said()).contains("it is shutting down");
        assertThat(events.all(Event.Reassigned.class))
                .map(Event.Reassigned::place)
                .doesNotContain(new TaskPlace(1, 0, null));
        assertThat(events.suspicionsOf("a")).doesNotContain(Suspicion.NOT_OPENED);
    }

    @Test
    void revokedHostLosesItsTaskWithoutATimeout() throws Exception {
        CountDownLatch training = new CountDownLatch(1);
        cluster.honest("b");
        Host revoked = cluster.host("a", null, (honest, identity) -> new Forwarding(honest) {
            @Override
            public Trained train(TrainTask task) {
                return Heartbeat.during(pulse -> {
                    Activity.getExecutionContext().heartbeat(null);
                    training.countDown();
                    await().forever().until(() -> false);
                    return null;
                });
            }
        });
        String job = "{'training': {'rounds': 1}, 'hosts': {'min': 2}, 'timeouts': {'heartbeat': '1h'}}";
        JobEntry started = cluster.start(job);
        training.await();

        cluster.hosts.revoke(new HostName("a"), Instant.now());

        assertThat(Events.of(cluster.cleanResult(started)).firstLossOf("a").said())
                .contains("the owner has revoked it");
        assertThat(revoked.shutOut().orElseThrow().isRevoked()).isTrue();
    }

    @Test
    void logOfAJobReachesTheOwnerCutToItsEnd() throws Exception {
        Host host = cluster.host("a", PLAIN);
        JobEntry job = cluster.start(ENDLESS);
        cluster.awaitStatus(job, status -> !status.hosts().isEmpty());
        IntStream.range(0, 3_000).forEach(line -> host.log("line " + line + " " + "é".repeat(50)));
        cluster.workflow(job).stop();

        String text = await().atMost(Duration.ofMinutes(1))
                .until(
                        () -> cluster.hosts
                                .log(new HostName("a"), job.job())
                                .map(log -> cluster.vault.loadRecord(log.text(), String.class))
                                .orElse(""),
                        sent -> sent.contains("line 2999 "));
        assertThat(text).startsWith("(earlier lines were dropped)\nline ");
        assertThat(text.getBytes(UTF_8).length).isBetween(60_000, 65_536);
    }

    private Policy sharing() {
        return new Policy(folder.resolve("slot"), new Conditions(Long.MAX_VALUE, 0, List.of()), 0, false, null);
    }

    /** Its child does not inherit the lock, and ends when this JVM closes its input. */
    private static Process flock(Path file) throws IOException {
        return new ProcessBuilder("flock", "--close", file.toString(), "cat").start();
    }

    private Presence awaitState(String host, Presence.State state) {
        return await().atMost(Duration.ofMinutes(1))
                .until(
                        () -> cluster.hosts.contact(new HostName(host)).presence(),
                        presence -> presence != null && presence.state() == state);
    }
}

package dev.assay.e2e.cluster;

import static dev.assay.e2e.cluster.TestCluster.notes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.assay.compute.model.Grant;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.executor.drill.Drill;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.activity.HostActivities.ReplayTask;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.activity.OfferActivities;
import dev.assay.store.Vault;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.host.Acceptance;
import dev.assay.workflow.host.Enrolment;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Queues;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Odds;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.TaskId;
import io.temporal.worker.WorkerFactory;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CheatsTest extends ProtocolTest {
    private static final String UNSAMPLED = "{'hosts': {'min': 3}, 'verify': {'rate': 1e-12}}";

    @Test
    void cheatThatRefusesToOpenIsReplayedInFullAndConvicted() throws Exception {
        cluster.honest("b", "c");
        cluster.host("a", Drill.NOISE, CheatsTest::neverOpening);

        // Five of ten segments leave one draw in 252 that needs no opening, and that one convicts too.
        JobStatus result = cluster.runClean("{'hosts': {'min': 3}, 'verify': {'checks': 5}}", "a");

        assertThat(result.convictions().get(0).round()).isEqualTo(1);
        assertThat(result.reassignments()).isEqualTo(1);
    }

    @Test
    void honestHostThatCannotOpenIsNotConvicted() throws Exception {
        cluster.host("a", null, CheatsTest::neverOpening);
        cluster.host("b", null, CheatsTest::neverOpening);
        cluster.host("c", null, CheatsTest::neverOpening);

        JobStatus result = cluster.runClean("{'hosts': {'min': 3}, 'training': {'rounds': 1}}");

        assertThat(notes(result)).contains("is replayed in full: its checkpoints were not opened");
    }

    @Test
    void honestCommitmentWithAForgedUploadIsConvicted() throws Exception {
        cluster.honest("b", "c");
        cluster.host("a", null, Forwarding.rewriting((task, honest, identity) -> {
            Vault vault = new Vault(cluster.store, identity);
            byte[] untrained =
                    vault.get(Grant.open(vault, task.grant()).starts().get(0));
            return Commitment.sign(
                    identity,
                    task.id(),
                    honest.boundaries(),
                    vault.seal(untrained, task.owner(), task.id().uploadPurpose()));
        }));

        JobStatus result = cluster.runClean(THREE_HOSTS, "a");

        assertThat(result.convictions().get(0).reason()).contains("its upload is not the weights that it committed to");
    }

    @Test
    void nanInOneSegmentIsConvictedEvenWithoutSampling() throws Exception {
        cluster.honest("b", "c");
        cluster.drill("a", Drill.NAN);

        cluster.runClean("{'hosts': {'min': 3}, 'verify': {'mode': 'none'}}", "a");
    }

    @Test
    void nanHiddenBehindFiniteNormsIsConvicted() throws Exception {
        cluster.honest("b", "c");
        cluster.host("a", Drill.NAN, declaringNorms(0.1));

        cluster.runClean(UNSAMPLED, "a");
    }

    @Test
    void normsThatCannotAddUpToTheUpdateAreConvicted() throws Exception {
        cluster.honest("b", "c");
        cluster.host("a", null, declaringNorms(1e-6));

        assertThat(cluster.runClean(UNSAMPLED, "a").convictions().get(0).reason())
                .contains("cannot add up");
    }

    @ParameterizedTest
    @EnumSource(names = {"LAZY", "SIGNFLIP", "NOISE"})
    void screensCatchWhatTheDrawPassesOver(Drill drill) throws Exception {
        cluster.honest("b", "c");
        cluster.drill("a", drill);

        assertThat(notes(cluster.runClean(UNSAMPLED, "a"))).contains("round 1, shard 0, a is replayed in full");
    }

    @Test
    void largeFalseStepInTheWarmUpIsCaughtWithoutAFullReplay() throws Exception {
        cluster.honest("b", "c");
        cluster.host(
                "a",
                Altered.engines(
                        "cpu",
                        (real, start, steps) -> real.runSegment(
                                start,
                                steps.stream()
                                        .map(step -> Altered.isJob(steps) && step.index() == 0
                                                ? new Step(
                                                        step.index(),
                                                        step.seed(),
                                                        50 * step.learningRate(),
                                                        step.batch())
                                                : step)
                                        .iterator())));
        // One segment in a hundred is drawn, so it is hardly ever the draw that catches it.
        String job =
                "{'hosts': {'min': 3}, 'training': {'rounds': 1, 'stepsPerRound': 100, 'optimizer': {'momentum': 0}}, 'verify': {'segments': 100, 'checks': 1}}";

        JobStatus result = cluster.runClean(job, "a");

        assertThat(result.convictions().get(0).reason()).contains("segment 0,");
        assertThat(notes(result)).doesNotContain("a is replayed in full");
    }

    @Test
    void twoColludingVerifiersCannotFrameAThirdHost() throws Exception {
        cluster.honest("a");
        TestCluster.Tampering sameLie = (honest, identity) -> new Forwarding(honest) {
            @Override
            public Replayed replay(ReplayTask task) {
                List<Boundary> lie = super.replay(task).replay().boundaries().stream()
                        .map(truth ->
                                new Boundary(truth.index(), Sha256.of(new byte[0]), truth.optimizer(), truth.norm()))
                        .toList();
                return new Replayed(Replay.sign(identity, task.id(), lie), 0);
            }
        };
        cluster.host("b", null, sameLie);
        cluster.host("c", null, sameLie);

        JobStatus result = cluster.runClean("{'shards': 1, 'hosts': {'min': 3}, 'verify': {'verifiers': 2}}", "b", "c");

        assertThat(result.convictions())
                .allSatisfy(conviction -> assertThat(conviction.reason()).contains("as verifier"));
        assertThat(result.reassignments()).isZero();
    }

    @Test
    void secondVerifierCatchesATrainerAndTheAccompliceThatVouchesForIt() throws Exception {
        AtomicReference<Commitment> shared = new AtomicReference<>();
        cluster.host(
                "a", Drill.NOISE, Forwarding.rewriting((task, fake, identity) -> shared.updateAndGet(old -> fake)));
        cluster.host("b", null, (honest, identity) -> new Forwarding(honest) {
            @Override
            public Replayed replay(ReplayTask task) {
                List<Boundary> told = task.ranges().stream()
                        .flatMapToInt(SegmentRange::reached)
                        .mapToObj(shared.get().boundaries()::get)
                        .toList();
                return new Replayed(Replay.sign(identity, task.id(), told), 0);
            }
        });
        cluster.honest("c");

        cluster.runClean("{'shards': 1, 'hosts': {'min': 3}, 'verify': {'verifiers': 2}}", "a", "b");
    }

    @Test
    void checkpointThatBreaksItsVerifierConvictsTheTrainerAlone() throws Exception {
        Tensors poison = new Tensors(Map.of("unknown", Tensor.ofFloats(List.of(1), 1)));
        cluster.honest("b", "c");
        cluster.host(
                "a",
                null,
                Altered.engines("cpu", (real, start, steps) -> {
                    boolean poisoned = Altered.isJob(steps);
                    Checkpoint end =
                            real.runSegment(poisoned ? Checkpoint.fresh(start.weights()) : start, steps.iterator());
                    return poisoned ? new Checkpoint(end.weights(), poison) : end;
                }),
                (honest, identity) -> honest);

        JobStatus result =
                cluster.runClean("{'shards': 1, 'hosts': {'min': 3}, 'verify': {'checks': 1, 'segments': 80}}", "a");

        assertThat(notes(result)).doesNotContain("lost its task");
    }

    @Test
    void falseRoundThatSlippedThroughIsRolledBackOnALaterConvictionInALaterRun() throws Exception {
        AtomicBoolean cheated = new AtomicBoolean();
        Set<String> runs = ConcurrentHashMap.newKeySet();
        // Fifty rounds of three shards fill a page of the lineage, which the next run has to load to go back.
        Predicate<TrainTask> inALaterRun = task -> {
            if (task.work().round() > 50) {
                runs.add(cluster.client
                        .newUntypedWorkflowStub(task.id().job().id())
                        .describe()
                        .getExecution()
                        .getRunId());
            }
            return runs.size() > 1;
        };
        cluster.honest("b", "c");
        cluster.host(
                "a",
                null,
                Altered.engines(
                        "cpu",
                        (real, start, steps) -> Altered.isJob(steps) && !cheated.getAndSet(true)
                                ? start
                                : real.runSegment(start, steps.iterator())),
                Forwarding.rewriting((task, honest, identity) -> !inALaterRun.test(task)
                        ? honest
                        : Commitment.sign(
                                identity, task.id(), honest.boundaries().subList(1, 3), honest.upload())));
        String job =
                "{'hosts': {'min': 3}, 'verify': {'mode': 'none'}, 'training': {'rounds': %d, 'stepsPerRound': 2}}";

        JobEntry started = cluster.start(job.formatted(5_000));
        await().forever().until(() -> runs.size() > 1);
        cluster.awaitStatus(started, status -> status.rollbacks() == 1 && status.round() >= 2);
        cluster.workflow(started).stop();
        JobStatus result = cluster.result(started);

        assertThat(result.weightsSha256()).isEqualTo(cluster.cleanHash(job.formatted(result.round())));
        assertThat(result.convictions())
                .extracting(conviction -> conviction.host().value())
                .containsExactly("a");

        assertThat(result.rollbacks()).isEqualTo(1);
        assertThat(notes(result)).contains("going back to the start of round 1:");
        assertThat(cluster.bundle(started).histories().stream()
                        .skip(1)
                        .flatMap(history -> history.getEventsList().stream())
                        .map(event -> event.getActivityTaskScheduledEventAttributes()
                                .getActivityType()
                                .getName())
                        .distinct())
                .contains("LoadRounds");
    }

    @Test
    void convictedHostStaysBannedAcrossJobsUntilTheOwnerLiftsTheBan() throws Exception {
        cluster.honest("b", "c");
        cluster.drill("a", Drill.LAZY);
        cluster.runClean(THREE_HOSTS, "a");
        HostName cheat = new HostName("a");
        assertThat(cluster.hosts.standing(cheat).orElseThrow().ban()).contains("convicted in job test-1");

        cluster.runClean("{'hosts': {'min': 2}}");

        cluster.hosts.unban(cheat);
        cluster.runClean(THREE_HOSTS, "a");
    }

    @Test
    void hostCannotTakeTheNameOfAnother() throws Exception {
        var other = new HostIdentity(new HostName("a"), Identity.generate().publicIdentity());
        cluster.hosts.enrol(new Enrolment(other, Sha256.of(new byte[0]), false, 0));

        assertThatThrownBy(() -> cluster.honest("a")).hasMessageContaining("belongs to a host with other keys");
    }

    @Test
    void impostorThatAnswersOffersUnderAnHonestNameDoesNotEvictItsBearer() throws Exception {
        cluster.honest("a");
        Identity impostor = Identity.generate();
        WorkerFactory workers = WorkerFactory.newInstance(cluster.client);
        OfferActivities forging = offer -> Acceptance.sign(new HostName("a"), impostor, offer.lease());
        workers.newWorker(Queues.offers("djl")).registerActivitiesImplementations(forging);
        workers.start();
        JobEntry job = cluster.start("{'hosts': {'min': 2}}");
        cluster.awaitStatus(
                job,
                status -> notes(status).contains("a host that calls itself a gets no work")
                        && !status.hosts().isEmpty());
        workers.shutdownNow();
        assertThat(cluster.isFree("a")).isFalse();
        cluster.honest("b");

        assertThat(notes(cluster.requireClean(cluster.result(job), "{}"))).doesNotContain("lost its task");
    }

    @Test
    void banFromAnotherJobDropsTheHostAndUndoesItsFalseWork() throws Exception {
        cluster.drill("a", Drill.NOISE);
        cluster.honest("b", "c");
        JobEntry job = cluster.start("{'hosts': {'min': 3}, 'verify': {'mode': 'none'}, 'training': {'rounds': 5000}}");
        cluster.awaitStatus(job, status -> status.round() >= 1);

        cluster.hosts.ban(new HostName("a"), "convicted elsewhere");
        cluster.jobs.announceBan(new HostName("a"), new JobKey("other", "run"));

        cluster.awaitStatus(job, status -> status.rollbacks() == 1 && status.round() >= 1);
        cluster.workflow(job).stop();
        JobStatus result = cluster.result(job);
        assertThat(result.weightsSha256())
                .isEqualTo(cluster.cleanHash("{'training': {'rounds': " + result.round() + "}}"));
    }

    @Test
    void resultSignedForAnotherTaskCostsTheTaskAndConvictsNobody() throws Exception {
        cluster.honest("b", "c");
        cluster.host(
                "a",
                null,
                Forwarding.rewriting((task, honest, identity) -> Commitment.sign(
                        identity, new TaskId(task.id().job(), 1, 0, 999), honest.boundaries(), honest.upload())));

        assertThat(notes(cluster.runClean(THREE_HOSTS)))
                .contains("a lost its task (round 1, shard 0): its reply was malformed");
    }

    @Test
    void unverifiedWorkIsMarkedAndTheOddsAreStated() throws Exception {
        cluster.honest("a");

        JobStatus.Verification none =
                cluster.runClean("{'verify': {'mode': 'none'}}").verification();
        JobStatus.Verification sampled = cluster.runClean("{}").verification();
        JobStatus.Verification full =
                cluster.runClean("{'verify': {'mode': 'full'}}").verification();

        assertThat(none.verified()).isFalse();
        assertThat(none.coverage()).isEqualTo(new Coverage(0, 0, 9));
        assertThat(none.odds()).isEqualTo(new Odds(0, 0, 0));
        assertThat(sampled.verified()).isTrue();
        assertThat(sampled.odds().oneSegment()).isEqualTo(0.2);
        assertThat(full.coverage()).isEqualTo(new Coverage(9, 0, 0));
        assertThat(full.odds()).isEqualTo(new Odds(1, 1, 1));
    }

    private static HostActivities neverOpening(HostActivities honest, Identity identity) {
        return new Forwarding(honest) {
            @Override
            public Opened open(OpenTask task) {
                throw new IllegalStateException("no");
            }
        };
    }

    private static TestCluster.Tampering declaringNorms(double norm) {
        return Forwarding.rewriting((task, honest, identity) -> Commitment.sign(
                identity,
                task.id(),
                honest.boundaries().stream()
                        .map(real -> new Boundary(
                                real.index(), real.weights(), real.optimizer(), real.index() == 0 ? 0 : norm))
                        .toList(),
                honest.upload()));
    }
}

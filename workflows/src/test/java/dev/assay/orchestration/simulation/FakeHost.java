package dev.assay.orchestration.simulation;

import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.executor.Evaluation;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.activity.HostActivities.CalibrateTask;
import dev.assay.orchestration.activity.HostActivities.CallOff;
import dev.assay.orchestration.activity.HostActivities.OpenTask;
import dev.assay.orchestration.activity.HostActivities.Opened;
import dev.assay.orchestration.activity.HostActivities.PredictTask;
import dev.assay.orchestration.activity.HostActivities.Release;
import dev.assay.orchestration.activity.HostActivities.ReplayTask;
import dev.assay.orchestration.activity.HostActivities.Replayed;
import dev.assay.orchestration.activity.HostActivities.ScoreTask;
import dev.assay.orchestration.activity.HostActivities.Scored;
import dev.assay.orchestration.activity.HostActivities.SurveyTask;
import dev.assay.orchestration.activity.HostActivities.Surveyed;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.activity.HostActivities.Trained;
import dev.assay.orchestration.activity.OfferActivities;
import dev.assay.orchestration.activity.PayeeActivities;
import dev.assay.workflow.Examples;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.host.Acceptance;
import dev.assay.workflow.host.GrantedTask;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.host.Leased;
import dev.assay.workflow.host.Offer;
import dev.assay.workflow.host.Presence;
import dev.assay.workflow.inference.PartResult;
import dev.assay.workflow.inference.Readiness;
import dev.assay.workflow.inference.SignedResult;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.verification.SegmentSizes;
import dev.assay.workflow.verification.Sketches;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.Calibration;
import dev.assay.workflow.work.ShardRound;
import dev.assay.workflow.work.TaskId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A host with one slot. It is honest and quick until a test says otherwise. */
public final class FakeHost implements HostActivities, OfferActivities, PayeeActivities {
    public final HostName name;
    public final Identity identity = Identity.generate();

    /** Every task that it has picked up, in order. */
    private final List<Leased> received = new ArrayList<>();

    private final FakeStore store;
    private final Map<TaskId, List<Boundary>> checkpoints = new HashMap<>();
    private final Map<Class<?>, Function<Leased, Object>> answers = new HashMap<>();
    private final Set<JobKey> refusedBy = new HashSet<>();
    private Lease lease;
    private long lastUsed;

    private BiPredicate<ShardRound, Integer> fakes = (work, segment) -> false;
    private BiPredicate<ShardRound, Integer> replaysFalsely = (work, segment) -> false;
    private UnaryOperator<Boundary> declares = boundary -> boundary;
    private UnaryOperator<HashTraining.Update> uploads = update -> update;
    private Predicate<Leased> holdsBack = task -> false;
    private Calibration calibration = FakeOwner.CALIBRATION;
    private String device = "cpu";
    private List<HostName> rivals = List.of();
    private int slowness = 1;
    private double falseSize = 1;
    private UnaryOperator<Sha256> sketches = hash -> hash;
    int rows;
    boolean trusted;
    boolean online = true;

    FakeHost(HostName name, FakeStore store) {
        this.name = name;
        this.store = store;
    }

    /** Trains every segment falsely, in a way that no screen sees. */
    public FakeHost cheats() {
        return fakes((work, segment) -> true);
    }

    /** Trains these segments falsely, and commits to what it gets. */
    public FakeHost fakes(BiPredicate<ShardRound, Integer> segments) {
        fakes = segments;
        return this;
    }

    /** Replays these segments falsely, in the way in which {@link #fakes} trains them. */
    public FakeHost replaysFalsely(BiPredicate<ShardRound, Integer> segments) {
        replaysFalsely = segments;
        return this;
    }

    /** What its false segments measure, where a true one measures 1. */
    public FakeHost inSegmentsOfSize(double size) {
        falseSize = size;
        return this;
    }

    /** Changes each boundary that it reaches before it commits to it. */
    public FakeHost declares(UnaryOperator<Boundary> change) {
        declares = change;
        return this;
    }

    public FakeHost sketchesFalsely() {
        sketches = hash -> Examples.hash("false " + hash);
        return this;
    }

    public FakeHost uploads(UnaryOperator<HashTraining.Update> change) {
        uploads = change;
        return this;
    }

    /** Answers one kind of task in its own way. It may call the honest method, return anything, or throw. */
    public <T extends Leased> FakeHost answers(Class<T> kind, BiFunction<FakeHost, T, Object> answer) {
        answers.put(kind, task -> answer.apply(this, kind.cast(task)));
        return this;
    }

    public FakeHost fails(Class<? extends Leased> kind, RuntimeException failure) {
        return answers(kind, (host, task) -> {
            throw failure;
        });
    }

    /** Sends heartbeats but no answer for as long as the condition holds. */
    public <T extends Leased> FakeHost holdsBack(Class<T> kind, Predicate<T> condition) {
        holdsBack = task -> kind.isInstance(task) && condition.test(kind.cast(task));
        return this;
    }

    /** Takes so many times as long as its calibration says. */
    public FakeHost slowerBy(int factor) {
        slowness = factor;
        return this;
    }

    /** Hosts that name the same profile compute the same bits. The coordinator's is "cpu". */
    public FakeHost computesOn(String kind, String profile) {
        device = kind;
        calibration = new Calibration(Examples.hash(profile), true, calibration.secondsPerStep(), profile);
        return this;
    }

    public FakeHost isTrusted() {
        trusted = true;
        return this;
    }

    /** Holds the resident dataset, with so many rows. */
    public FakeHost holdsRows(int count) {
        rows = count;
        return this;
    }

    public FakeHost avoids(FakeHost rival) {
        rivals = List.of(rival.name);
        return this;
    }

    @Override
    public Enrolled enrol(EnrolTask task) {
        return new Enrolled(FakeChain.payee(this), Long.MAX_VALUE, null);
    }

    /** Goes silent, and forgets its lease and its checkpoints. */
    public void die() {
        online = false;
        lease = null;
        checkpoints.clear();
    }

    public void restart() {
        online = true;
    }

    public boolean isFree() {
        return lease == null;
    }

    public <T extends Leased> List<T> received(Class<T> kind) {
        return received.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    @Override
    public Acceptance takeOffer(Offer offer) {
        return Acceptance.sign(name, identity, offer.lease());
    }

    /** To pick it up is to use the lease. */
    @Override
    public void keepLease(Renewal renewal) {}

    @Override
    public Calibration calibrate(CalibrateTask task) {
        return calibration;
    }

    @Override
    public Trained train(TrainTask task) {
        ShardRound work = task.work();
        Boundary start = HashTraining.start(granted(task).stretches().get(0).start(), store);
        List<Boundary> boundaries = new ArrayList<>(List.of(start));
        HashTraining.run(work, start, work.lastBoundary(), segment -> fakes.test(work, segment))
                .forEach(reached -> boundaries.add(declares.apply(reached)));
        checkpoints.put(task.id(), boundaries);
        Sealed upload = store.put(
                uploads.apply(HashTraining.Update.sound(
                        boundaries.get(work.lastBoundary()).weights())),
                HashTraining.MODEL_BYTES / (work.recipe().coding() == null ? 1 : 4));
        return new Trained(Commitment.sign(identity, task.id(), boundaries, upload), HashTraining.MODEL_BYTES);
    }

    @Override
    public Sketched sketch(SketchTask task) {
        List<Boundary> kept = checkpoints.get(task.id());
        List<Double> sizes = IntStream.range(0, task.work().segments())
                .mapToObj(segment -> fakes.test(task.work(), segment) ? falseSize : 1)
                .toList();
        List<Sha256> hashes = kept.subList(1, sizes.size() + 1).stream()
                .map(end -> sketches.apply(HashTraining.sketches(task.seed(), end)))
                .toList();
        Sealed table = store.put(new SegmentSizes(sizes, Collections.nCopies(sizes.size(), 0.1), hashes, true), 100);
        return new Sketched(
                Sketches.sign(identity, task.id(), task.seed(), table),
                open(new OpenTask(task.lease(), task.id(), task.boundaries(), task.owner()))
                        .checkpoints());
    }

    @Override
    public Opened open(OpenTask task) {
        return new Opened(task.boundaries().stream()
                .map(index -> store.put(checkpoints.get(task.id()).get(index), HashTraining.MODEL_BYTES))
                .toList());
    }

    @Override
    public Replayed replay(ReplayTask task) {
        List<Boundary> reached =
                HashTraining.replay(granted(task), store, segment -> replaysFalsely.test(task.work(), segment));
        List<Sealed> opened = task.boundaries() == null
                ? null
                : reached.stream()
                        .filter(end -> task.boundaries().contains(end.index()))
                        .map(end -> store.put(end, HashTraining.MODEL_BYTES))
                        .toList();
        return new Replayed(Replay.sign(identity, task.id(), reached), 0, opened);
    }

    @Override
    public Surveyed survey(SurveyTask task) {
        return new Surveyed(store.put(rows, 100));
    }

    @Override
    public Scored score(ScoreTask task) {
        Evaluation score = new Evaluation(10, 9, 5);
        return new Scored(task.test() ? null : score, score, 0);
    }

    @Override
    public Readiness calibratePrediction(CalibratePredictionTask task) {
        return new Readiness(calibration, rivals);
    }

    @Override
    public SignedResult predict(PredictTask task) {
        return signPrediction(task, HashTraining.predict(task.part().index(), task.seed()));
    }

    public SignedResult signPrediction(PredictTask task, Sha256 result) {
        return SignedResult.sign(identity, task.request(), task.part(), new PartResult(result, store.put(result, 100)));
    }

    /** The task itself stops because this is among what the host has received. */
    @Override
    public void callOff(CallOff task) {}

    @Override
    public void release(Release release) {
        if (release.refused()) {
            refusedBy.add(release.lease().job());
        }
        if (release.lease().equals(lease)) {
            lease = null;
        }
    }

    /** The assignment that a task's grant is for. */
    public Assignment granted(GrantedTask task) {
        return store.get(task.grant(), Assignment.class).orElseThrow();
    }

    /** Missing while it is offline. */
    Presence presence(long now) {
        boolean idle = lease == null || now - lastUsed >= Lease.IDLE_LIMIT.toMillis();
        return online
                ? new Presence(
                        Presence.State.IDLE,
                        idle ? null : lease.job().id(),
                        null,
                        device,
                        null,
                        new Presence.Allowed(List.of("djl", "pytorch"), device, Long.MAX_VALUE, Long.MAX_VALUE, 0))
                : null;
    }

    boolean wouldTake(Offer offer, long now) {
        return (lease == null || now - lastUsed >= Lease.IDLE_LIMIT.toMillis())
                && !refusedBy.contains(offer.lease().job())
                && (offer.device() == null || offer.device().equals(device));
    }

    /** Returns how long the task takes. */
    Duration pickUp(Leased task) {
        received.add(task);
        int steps = 0;
        if (task instanceof Offer) {
            lease = task.lease();
        } else if (task instanceof TrainTask training) {
            steps = training.work().steps();
        } else if (task instanceof ReplayTask replay) {
            steps = replay.ranges().stream().mapToInt(replay.work()::stepsIn).sum();
        } else if (task instanceof PredictTask) {
            steps = 1;
        }
        return Duration.ofMillis(Math.round(1_000 * calibration.secondsPerStep() * steps * slowness));
    }

    void workAt(long now) {
        lastUsed = now;
    }

    boolean isHoldingBack(Leased task) {
        return holdsBack.test(task);
    }

    /** Whether the job has called the task off, or ended its lease. */
    boolean hasStopped(Leased task) {
        return task instanceof GrantedTask
                && (received(Release.class).stream()
                                .anyMatch(release -> release.lease().equals(task.lease()))
                        || received(CallOff.class).stream()
                                .anyMatch(callOff -> callOff.id().equals(id(task))));
    }

    Object answer(Leased task, Supplier<Object> honest) {
        return answers.getOrDefault(task.getClass(), unused -> honest.get()).apply(task);
    }

    private static TaskId id(Leased task) {
        if (task instanceof TrainTask training) {
            return training.id();
        }
        return task instanceof ReplayTask replay ? replay.id() : task instanceof ScoreTask score ? score.id() : null;
    }

    @Override
    public Provisioned provision(ProvisionTask task) {
        throw new UnsupportedOperationException("a simulated model has no files");
    }
}

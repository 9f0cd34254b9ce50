package dev.assay.orchestration.activity;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Sha256;
import dev.assay.executor.Evaluation;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.host.GrantedTask;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.host.Leased;
import dev.assay.workflow.inference.Computation;
import dev.assay.workflow.inference.Part;
import dev.assay.workflow.inference.Readiness;
import dev.assay.workflow.inference.SignedResult;
import dev.assay.workflow.message.FromHost;
import dev.assay.workflow.message.Words;
import dev.assay.workflow.spec.DataSpec;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.verification.Sketches;
import dev.assay.workflow.work.Calibration;
import dev.assay.workflow.work.Recipe;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.ShardRound;
import dev.assay.workflow.work.TaskId;
import io.temporal.activity.ActivityInterface;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A job's tasks, served by a host on its own queue. Each names all that it needs, so a restart loses no context. */
@ActivityInterface
public interface HostActivities {
    Provisioned provision(ProvisionTask task);

    Calibration calibrate(CalibrateTask task);

    Trained train(TrainTask task);

    Sketched sketch(SketchTask task);

    Opened open(OpenTask task);

    Replayed replay(ReplayTask task);

    Readiness calibratePrediction(CalibratePredictionTask task);

    SignedResult predict(PredictTask task);

    Surveyed survey(SurveyTask task);

    Scored score(ScoreTask task);

    void callOff(CallOff task);

    void release(Release release);

    /** Describe a resident dataset in sums. It takes no slot: the lease only names the job. */
    record SurveyTask(Lease lease, DataSpec data, long uploadBytes, PublicIdentity owner) implements Leased {}

    /** Score the grant's weights on a site's own rows: the test rows, or else the training and the validation rows. */
    record ScoreTask(Lease lease, TaskId id, Recipe recipe, boolean test, Sealed grant) implements GrantedTask {}

    /** Stop one task, whose result is no longer needed. The lease goes on. */
    record CallOff(Lease lease, TaskId id) implements Leased {}

    /** The survey, sealed to the owner. */
    record Surveyed(Sealed survey) implements FromHost {
        public Surveyed {
            requireNonNull(survey, "survey");
        }
    }

    /** A site's own word on a model. {@code training} is missing for the test rows. */
    record Scored(@Nullable Evaluation training, Evaluation heldOut, long fetchedBytes) implements FromHost {
        public Scored {
            requirePossible(heldOut);
            if (training != null) {
                requirePossible(training);
            }
        }

        private static void requirePossible(Evaluation score) {
            if (score.rows() < 1 || score.correct() < 0 || score.correct() > score.rows() || score.lossSum() < 0) {
                throw new IllegalArgumentException("not a score");
            }
        }
    }

    /** Measure the numeric profile in a request's batch shape, on made-up weights and rows. */
    record CalibratePredictionTask(Lease lease, Computation computation) implements Leased {}

    /**
     * Compute one part of a request. The task says nothing of other hosts or their results.
     *
     * @param uploadBytes the most that the result may take in the store
     */
    record PredictTask(
            Lease lease,
            Sha256 request,
            Computation computation,
            Sha256 profile,
            Part part,
            long seed,
            Sealed grant,
            long uploadBytes,
            PublicIdentity owner)
            implements GrantedTask {}

    /** Fetch those of a model's files that are not cached, and install what the operator allows. */
    record ProvisionTask(Lease lease, String executor, Map<String, Object> definition, Sealed grant)
            implements GrantedTask {}

    /** What keeps the host from running the model, if anything does. */
    record Provisioned(@Nullable String lacks) implements FromHost {}

    /** Measure the numeric profile and the speed, on made-up rows, and if asked the link too. */
    record CalibrateTask(
            Lease lease, Recipe recipe, @Nullable Boolean link) implements Leased {
        public CalibrateTask(Lease lease, Recipe recipe) {
            this(lease, recipe, null);
        }
    }

    /**
     * Train a shard-round. The grant, sealed to the host, holds the keys of the chunks and of the start weights.
     *
     * @param oldestOpenRound the checkpoints of the rounds before it will not be asked for
     */
    record TrainTask(Lease lease, TaskId id, ShardRound work, int oldestOpenRound, Sealed grant, PublicIdentity owner)
            implements GrantedTask {}

    /**
     * Sketch the checkpoints that a training task left.
     *
     * @param boundaries those to hand over at once, whatever is drawn
     * @param uploadBytes the most that the table may take in the store
     */
    record SketchTask(
            Lease lease,
            TaskId id,
            ShardRound work,
            Sha256 seed,
            List<Integer> boundaries,
            long uploadBytes,
            PublicIdentity owner)
            implements Leased {}

    /** Hand over the checkpoints that a training task left at these boundaries. */
    record OpenTask(Lease lease, TaskId id, List<Integer> boundaries, PublicIdentity owner) implements Leased {}

    /**
     * Run these segments. The task names neither the trainer nor the hashes that it committed to.
     *
     * @param boundaries in a dispute, those whose checkpoints to hand over to the {@code owner}
     */
    record ReplayTask(
            Lease lease,
            TaskId id,
            ShardRound work,
            List<SegmentRange> ranges,
            Sealed grant,
            @Nullable Sha256 sketchSeed,
            @Nullable List<Integer> boundaries,
            @Nullable PublicIdentity owner)
            implements GrantedTask {
        public ReplayTask(Lease lease, TaskId id, ShardRound work, List<SegmentRange> ranges, Sealed grant) {
            this(lease, id, work, ranges, grant, null, null, null);
        }
    }

    /**
     * Stop the lease's work, forget its data and free the slot.
     *
     * @param refused whether the job would turn the host down again, so that it should leave that job's offers alone
     */
    record Release(Lease lease, @Words String reason, boolean refused) implements Leased {}

    /** The answer to a training task. {@code fetchedBytes} is the host's own count, and decides nothing. */
    record Trained(Commitment commitment, long fetchedBytes) implements FromHost {
        public Trained {
            requireNonNull(commitment, "commitment");
        }
    }

    /** The answer to a sketching task. */
    record Sketched(Sketches sketches, List<Sealed> checkpoints) implements FromHost {
        public Sketched {
            requireNonNull(sketches, "sketches");
            checkpoints = List.copyOf(checkpoints);
        }
    }

    /** The checkpoints in the order asked for, sealed to the owner. The commitment vouches for them. */
    record Opened(List<Sealed> checkpoints) implements FromHost {
        public Opened {
            checkpoints = List.copyOf(checkpoints);
        }
    }

    /** The answer to a replay task, with any checkpoints that it asked for. */
    record Replayed(
            Replay replay, long fetchedBytes, @Nullable List<Sealed> checkpoints) implements FromHost {
        public Replayed {
            requireNonNull(replay, "replay");
            checkpoints = checkpoints == null ? null : List.copyOf(checkpoints);
        }

        public Replayed(Replay replay, long fetchedBytes) {
            this(replay, fetchedBytes, null);
        }
    }
}

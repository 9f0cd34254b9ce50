package dev.assay.audit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.compute.owner.SiteFingerprint;
import dev.assay.dataset.Schema;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.job.Stopping;
import dev.assay.workflow.owner.Contribution;
import dev.assay.workflow.spec.Continues;
import dev.assay.workflow.spec.InSweep;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.RateSchedule;
import dev.assay.workflow.spec.WeightsSpec;
import dev.assay.workflow.status.Federation;
import dev.assay.workflow.status.JobStatus;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The input of a job that goes on where an ended one left off. */
public final class Continuation {
    private final JobStatus result;
    private final List<RunHistory> runs;
    private final JobSpec job;
    private final Evidence evidence;
    private final Weights last;

    /** For a job that has finished a round. */
    public Continuation(Bundle ended) {
        this.result = ended.status();
        this.runs = RunHistory.all(ended.histories());
        this.job = RunHistory.job(runs);
        this.evidence = new Evidence(ended, runs);
        this.last = evidence.weightsAfter(result, result.round());
    }

    public JobSpec job() {
        return job;
    }

    /** What it starts from. */
    public Weights weights() {
        return last;
    }

    /**
     * The ended job's own input, with what it takes to go on.
     *
     * @param kept the blobs of the shards' optimizer states that go with {@link #weights}
     * @param schema of the ended job's data
     */
    public ObjectNode input(int rounds, Set<BlobRef> kept, Schema schema) {
        ObjectNode input =
                (ObjectNode) Trees.ofPayloads(runs.get(0).start().getInput()).get(0);
        input.remove(List.of("verifies", InSweep.KEY));
        input.withObjectProperty("training").put("rounds", rounds);
        input.withObjectProperty("model")
                .set(
                        "weights",
                        Trees.of(new WeightsSpec(
                                null,
                                result.id(),
                                List.of(),
                                last,
                                job.weights() == null ? null : job.weights().keepEncoding())));
        if (result.federation() != null) {
            // A site's place among the others is its shard, which its row order and its kept state go by.
            input.withObjectProperty("hosts")
                    .set(
                            "only",
                            Trees.of(result.federation().sites().stream()
                                    .map(Federation.Site::host)
                                    .toList()));
        }
        RateSchedule schedule = job.training().schedule();
        int planned = schedule.type() == RateSchedule.Type.STEP ? 1 : schedule.rounds();
        return input.set(
                "continues",
                Trees.of(new Continues(
                        result.key(),
                        job.roundsBefore() + result.round(),
                        planned,
                        best(),
                        states(kept),
                        result.federation() == null
                                ? null
                                : SiteFingerprint.of(
                                        evidence.plan().orElseThrow().sites(), schema))));
    }

    /** The model that its rounds have to beat, unless that is the one that it starts from. */
    public @Nullable Weights best() {
        if (!result.state().hasModel()) {
            int kept = Stopping.keptRound(job.training(), result.rounds());
            return kept == result.round() ? null : evidence.weightsAfter(result, kept);
        }
        return result.modelRound() != result.round()
                ? new Weights(requireNonNull(result.stored()).weights(), requireNonNull(result.weightsSha256()))
                : null;
    }

    private List<Sealed> states(Set<BlobRef> kept) {
        Stream<Sealed> uploaded = RunHistory.calls(runs, "Aggregate")
                .flatMap(call -> Stream.of(call.argument(3, Contribution[].class)))
                .flatMap(update -> Stream.ofNullable(update.state()));
        return Stream.concat(uploaded, Stream.ofNullable(job.continues()).flatMap(before -> before.states().stream()))
                .filter(state -> kept.contains(state.blob()))
                .distinct()
                .toList();
    }
}

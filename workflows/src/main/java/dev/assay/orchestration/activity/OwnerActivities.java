package dev.assay.orchestration.activity;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.crypto.PublicIdentity;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.owner.Aggregation;
import dev.assay.workflow.owner.Claim;
import dev.assay.workflow.owner.Contribution;
import dev.assay.workflow.owner.Inspection;
import dev.assay.workflow.owner.Measurement;
import dev.assay.workflow.owner.Merging;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.owner.RoundRecord;
import dev.assay.workflow.owner.Ruling;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Monitor;
import dev.assay.workflow.status.ModelScore;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.verification.SegmentSizes;
import dev.assay.workflow.verification.Sketches;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.Coding;
import dev.assay.workflow.work.Recipe;
import dev.assay.workflow.work.ShardRound;
import dev.assay.workflow.work.TaskId;
import io.temporal.activity.ActivityInterface;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The activities that need the owner's key. Each may run twice, and on any coordinator. */
@ActivityInterface
public interface OwnerActivities {
    /** Parses a job file. As an activity's result, the spec stays the same for a job whatever becomes of the parser. */
    JobSpec readJob(@Nullable JsonNode input);

    /** Checks the model against the packed data, makes or checks the first weights, and calibrates. */
    Plan prepare(JobSpec job);

    /** The hosts that are online and hold a job's resident dataset, among those that the job allows. */
    Sites findSites(SiteSearch search);

    /** The same, but it fails, to be retried, for as long as they are too few. */
    Sites awaitSites(SiteSearch search);

    /** As {@link #prepare}, with the schema pooled from the sites' surveys. */
    Plan prepareSites(JobSpec job, List<SiteSurvey> surveys);

    /** Checks a host against its record. */
    Admission admit(HostIdentity host);

    /** Seals to a host the keys that an assignment reads, and no others. */
    Granted grant(PublicIdentity host, Assignment assignment);

    /** Seals to a host the keys of a model's files. */
    Sealed grantFiles(PublicIdentity host, Map<String, Object> definition);

    /** Checks an upload against its commitment, and signs the commitment to seed the draw. */
    Inspection inspect(Commitment commitment, Weights start, @Nullable Coding coding);

    /** Encodes the opened end weights again, and compares that with the commitment's last two boundaries. */
    Inspection.Finding checkEncoding(
            Sealed endWeights, Boundary trained, Boundary encoded, ShardRound work, Weights start);

    /**
     * Measures the segments between a trainer's sketches, and its own of the start and the end. Missing if it cannot.
     *
     * @param end the upload, or with a codec the opened end weights
     * @param state the optimizer's at the end, where the job keeps it
     */
    @Nullable
    SegmentSizes measureSegments(Sketches sketches, ShardRound work, Weights start, Sealed end, @Nullable Sealed state);

    /** Whether each checkpoint is there and has its boundary's hashes. */
    boolean checkOpening(List<Sealed> checkpoints, List<Boundary> boundaries, Weights start);

    /** Runs an assignment, and stops early at the first boundary that differs from one of the claims. */
    Ruling referee(TaskId task, Assignment assignment, List<Boundary> claims);

    /** Has such a replay end at its next boundary, if this coordinator runs it. */
    void callOffReferee(TaskId task);

    /** Merges a round's updates in shard order, evaluates the result, and measures each update for the screens. */
    Aggregation aggregate(Sealed dataset, Recipe recipe, Weights start, List<Contribution> updates, Merging merging);

    /** Removes blobs that no verdict can need any more. */
    void free(List<BlobRef> blobs);

    /** Removes those of them that were encrypted as checkpoints: a host can name any blob. */
    void freeOpened(List<Sealed> checkpoints);

    /** Makes sure that the store has the model that a job delivers, and measures it on the held-out rows. */
    Measurement measure(Sealed dataset, Recipe recipe, Weights weights);

    /** Scores weights as a round's are. Missing if the store has lost them, or the model fails. */
    @Nullable
    ModelScore scoreStart(Sealed dataset, Recipe recipe, Weights weights, Monitor monitor);

    /** Bans a convicted host from new jobs, and tells the others that are running. */
    void ban(JobKey job, Conviction conviction);

    /** Waits until the store works, then says whether the owner's side has been down since the given time. */
    boolean hadOutage(long sinceEpochMillis);

    Sealed storeRounds(List<RoundRecord> rounds);

    List<RoundRecord> loadRounds(Sealed page);

    /** Of the stored claims of an ended job, those of one round. */
    List<Claim> loadClaims(Sealed claims, int round);

    /**
     * Whether a host may work, and if not, why.
     *
     * @param genuine whether its keys are those on record under the name that it gave
     * @param trusted whether it may be the referee
     */
    record Admission(
            boolean genuine, boolean trusted, @Nullable String refusal) {}

    /** A grant, and the size of all that a host fetches for it when it has nothing cached. */
    record Granted(Sealed grant, long bytes) {}

    /** The sites that a job is looking for: all that it names, or else at least so many. */
    record SiteSearch(String dataset, List<HostName> only, int fewest) {
        public boolean isMetBy(List<HostName> found) {
            return found.size() >= fewest && found.containsAll(only);
        }
    }

    /** The sites that were found, and the key that they seal their surveys to. */
    record Sites(List<HostName> hosts, PublicIdentity owner) {}

    /** What one site said of its rows. */
    record SiteSurvey(HostName host, Sealed survey) {}
}

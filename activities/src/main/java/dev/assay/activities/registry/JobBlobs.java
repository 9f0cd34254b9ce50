package dev.assay.activities.registry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.store.StoreUnavailableException;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.inference.PartResult;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Queues;
import dev.assay.workflow.work.TaskId;
import io.temporal.api.history.v1.ActivityTaskScheduledEventAttributes;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The blobs that one job or request made. Who first names a blob in its history decides: one from the owner's activities
 * is the job's own, one from the input is not, and one from a host is only if it decrypts as what that task was to make.
 */
final class JobBlobs {
    private static final Set<String> OWNERS_QUEUES = Set.of(Queues.COORDINATOR, Queues.ARCHIVE);

    private final Vault vault;
    private final Set<String> named = new HashSet<>();
    private final List<BlobRef> made = new ArrayList<>();
    private final List<Claim> claims = new ArrayList<>();

    private record Claim(Sealed upload, List<String> purposes) {}

    JobBlobs(Vault vault) {
        this.vault = vault;
    }

    /** Takes the runs in their order. */
    void add(History run) {
        Map<Long, ActivityTaskScheduledEventAttributes> tasks = new HashMap<>();
        for (HistoryEvent event : run.getEventsList()) {
            if (event.hasActivityTaskScheduledEventAttributes()) {
                tasks.put(event.getEventId(), event.getActivityTaskScheduledEventAttributes());
            }
            var answered =
                    tasks.remove(event.getActivityTaskCompletedEventAttributes().getScheduledEventId());
            boolean byHost = answered != null
                    && !OWNERS_QUEUES.contains(answered.getTaskQueue().getName());
            for (Sealed sealed : BlobReferences.in(event)) {
                boolean first = named.add(sealed.blob().id());
                if (answered != null && byHost) {
                    claims.add(new Claim(sealed, purposes(answered)));
                } else if (first && (answered != null || event.hasMarkerRecordedEventAttributes())) {
                    made.add(sealed.blob());
                }
            }
        }
    }

    /** Those that the store still has. */
    Stream<BlobRef> stored() {
        return Stream.concat(
                made.stream().filter(vault::has),
                claims.stream().filter(this::isGenuine).map(claim -> claim.upload.blob()));
    }

    /** What a host's task may seal its blobs for. */
    private static List<String> purposes(ActivityTaskScheduledEventAttributes task) {
        JsonNode id = BlobReferences.documents(task.getInput())
                .findFirst()
                .orElseGet(Json.MAPPER::missingNode)
                .path("id");
        return id.has("attempt")
                ? List.of(
                        Json.MAPPER.convertValue(id, TaskId.class).uploadPurpose(),
                        Json.MAPPER.convertValue(id, TaskId.class).statePurpose(),
                        Purpose.CHECKPOINT,
                        Purpose.SKETCHES)
                : List.of(PartResult.PURPOSE);
    }

    private boolean isGenuine(Claim claim) {
        return vault.has(claim.upload.blob())
                && claim.purposes.stream().anyMatch(purpose -> reads(claim.upload, purpose));
    }

    private boolean reads(Sealed upload, String purpose) {
        try {
            return vault.isFor(upload, purpose);
        } catch (StoreUnavailableException e) {
            // A host can name a blob that the store never finishes reading. A store that is down fails the next call.

            return false;
        }
    }
}

package dev.assay.workflow.verification;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.crypto.CryptoException;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.workflow.Examples;
import dev.assay.workflow.Mutations;
import dev.assay.workflow.host.Acceptance;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.work.TaskId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SignedResultTest {
    private static final List<Boundary> BOUNDARIES = Examples.boundaries(
            0, 0.1, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, -0.0, Double.MIN_VALUE);

    private final Identity host = Identity.generate();
    private final Commitment commitment = Commitment.sign(host, Examples.TASK, BOUNDARIES, Examples.UPLOAD);
    private final Replay replay = Replay.sign(host, Examples.TASK, BOUNDARIES);

    @Test
    void signaturesSurviveJsonWithAnyNorms() {
        Random random = new Random(1);
        for (int trial = 0; trial < 50; trial++) {
            List<Boundary> boundaries = trial == 0
                    ? BOUNDARIES
                    : Examples.boundaries(random.longs(20)
                            .mapToDouble(Double::longBitsToDouble)
                            .toArray());
            Commitment committed =
                    roundTrip(Commitment.sign(host, Examples.TASK, boundaries, Examples.UPLOAD), Commitment.class);
            committed.verify(host.publicIdentity());
            Replay replayed = roundTrip(Replay.sign(host, Examples.TASK, boundaries), Replay.class);
            replayed.verify(host.publicIdentity());
            assertThat(committed.boundaries()).isEqualTo(boundaries);
            assertThat(replayed.boundaries()).isEqualTo(boundaries);
        }
    }

    @Test
    void anyOneChangedFieldBreaksACommitment() {
        // Five fields of the task, four of each boundary, four of the upload, and the signature.
        assertThat(changed(commitment, Commitment.class))
                .hasSize(5 + 4 * 7 + 4 + 1)
                .allSatisfy((place, forged) -> assertRefused(forged));
    }

    @Test
    void anyOneChangedFieldBreaksAReplay() {
        assertThat(changed(replay, Replay.class))
                .hasSize(5 + 4 * 7 + 1)
                .allSatisfy((place, forged) -> assertRefused(forged));
    }

    @Test
    void droppedRepeatedOrSwappedBoundariesBreakBoth() {
        List<Boundary> repeated = new ArrayList<>(BOUNDARIES);
        repeated.add(BOUNDARIES.get(6));
        List<Boundary> swapped = new ArrayList<>(BOUNDARIES);
        Collections.swap(swapped, 1, 2);
        for (List<Boundary> boundaries :
                List.of(BOUNDARIES.subList(0, 6), BOUNDARIES.subList(1, 7), repeated, swapped)) {
            assertRefused(new Commitment(Examples.TASK, boundaries, Examples.UPLOAD, commitment.signature()));
            assertRefused(new Replay(Examples.TASK, boundaries, replay.signature()));
        }
    }

    @Test
    void signatureOfAnotherHostOrOfAnotherKindIsRefused() {
        assertRefused(Commitment.sign(Identity.generate(), Examples.TASK, BOUNDARIES, Examples.UPLOAD));
        assertRefused(Replay.sign(Identity.generate(), Examples.TASK, BOUNDARIES));
        assertRefused(new Replay(Examples.TASK, BOUNDARIES, commitment.signature()));
        assertRefused(
                new Commitment(Examples.TASK, BOUNDARIES, Examples.UPLOAD, host.sign(commitment.drawStatement())));
    }

    @Test
    void drawDependsOnEveryFieldButTheTrainersSignature() {
        Sha256 original = commitment.drawStatement().sha256();
        changed(commitment, Commitment.class)
                .forEach((place, other) -> assertThat(
                                other.drawStatement().sha256().equals(original))
                        .as(place)
                        .isEqualTo(place.equals("/signature")));
    }

    /** Stored histories depend on this value, which was worked out with Python's hashlib. */
    @Test
    void knownCommitmentGivesTheKnownDrawStatement() {
        assertThat(Examples.commitment(Examples.boundaries(0, 1.5))
                        .drawStatement()
                        .sha256()
                        .hex())
                .isEqualTo("4896379b0894cda1f75b155896a2ba811d273b9fd6d58c517dd185d0cc9a66eb");
    }

    @Test
    void uploadIsSealedForItsOwnTaskAlone() {
        assertThat(changed(Examples.TASK, TaskId.class).values())
                .map(TaskId::uploadPurpose)
                .hasSize(5)
                .doesNotContain(Examples.TASK.uploadPurpose());
    }

    @Test
    void acceptanceHoldsForItsOwnNameKeysAndLeaseAlone() {
        Lease lease = new Lease(Examples.JOB, 4, 1000);
        Acceptance acceptance = Acceptance.sign(new HostName("host-1"), host, lease);
        roundTrip(acceptance, Acceptance.class).verify(lease);
        assertThat(changed(acceptance, Acceptance.class))
                .hasSize(4)
                .allSatisfy((place, forged) ->
                        assertThatThrownBy(() -> forged.verify(lease)).isInstanceOf(CryptoException.class));
        assertThat(changed(lease, Lease.class))
                .hasSize(4)
                .allSatisfy((place, other) ->
                        assertThatThrownBy(() -> acceptance.verify(other)).isInstanceOf(CryptoException.class));
    }

    private void assertRefused(Commitment forged) {
        assertThatThrownBy(() -> forged.verify(host.publicIdentity())).isInstanceOf(CryptoException.class);
    }

    private void assertRefused(Replay forged) {
        assertThatThrownBy(() -> forged.verify(host.publicIdentity())).isInstanceOf(CryptoException.class);
    }

    /** The value with one field changed in its JSON, by the place of that field. */
    private static <T> Map<String, T> changed(T value, Class<T> type) {
        Map<String, T> values = new LinkedHashMap<>();
        Mutations.eachValueChanged(Json.parse(Json.bytes(value), JsonNode.class))
                .forEach((place, tree) -> values.put(place.toString(), Json.parse(Json.bytes(tree), type)));
        return values;
    }

    private static <T> T roundTrip(T value, Class<T> type) {
        return Json.parse(Json.bytes(value), type);
    }
}

package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.activities.owner.LinkMeter;
import dev.assay.activities.owner.Outages;
import dev.assay.activities.owner.OwnerTasks;
import dev.assay.compute.model.Engines;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.executor.Numerics;
import dev.assay.orchestration.activity.OwnerActivities;
import dev.assay.orchestration.payload.Converter;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.host.Enrolment;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.owner.RoundRecord;
import dev.assay.workflow.owner.Stale;
import dev.assay.workflow.spec.JobParser;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.testing.TestActivityEnvironment;
import io.temporal.testing.TestEnvironmentOptions;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The owner's activities that only a rare turn of a job calls, called directly. */
class OwnerTasksTest extends ProtocolTest {
    private TestActivityEnvironment environment;
    private OwnerActivities owner;

    @BeforeEach
    void serveTheActivities() {
        environment = TestActivityEnvironment.newInstance(TestEnvironmentOptions.newBuilder()
                .setWorkflowClientOptions(WorkflowClientOptions.newBuilder()
                        .setDataConverter(Converter.JSON)
                        .build())
                .build());
        environment.registerActivitiesImplementations(new OwnerTasks(
                cluster.owner,
                cluster.store,
                Engines.installed(Numerics.DEFAULT),
                cluster.client,
                new Outages(),
                new LinkMeter()));
        owner = environment.newActivityStub(OwnerActivities.class);
    }

    @AfterEach
    void stopServing() {
        environment.close();
    }

    @Test
    void onlyTheKeysOnRecordAreGenuineUnderAName() {
        var bearer = new HostIdentity(new HostName("a"), Identity.generate().publicIdentity());
        cluster.hosts.enrol(new Enrolment(bearer, Sha256.of(new byte[0]), false, 0));

        assertThat(owner.admit(bearer)).isEqualTo(new OwnerActivities.Admission(true, false, null));
        assertThat(owner.admit(new HostIdentity(
                                bearer.name(), Identity.generate().publicIdentity()))
                        .genuine())
                .isFalse();
    }

    @Test
    void recordsOfRoundsComeBackAndALostModelIsReportedAsSuch() throws IOException {
        Plan plan = owner.prepare(JobParser.parse(cluster.input("{}")));
        Weights weights = plan.initial();
        var work = new RoundRecord.Work(
                0, new HostName("a"), List.of(new HostName("b")), weights.sha256(), new Stale(1, weights));
        List<RoundRecord> rounds = List.of(new RoundRecord(2, weights, List.of(work)));

        assertThat(owner.loadRounds(owner.storeRounds(rounds))).isEqualTo(rounds);

        assertThat(owner.measure(plan.dataset(), plan.recipe(), weights).metrics())
                .isNotNull();
        owner.free(List.of(weights.sealed().blob()));
        assertThatThrownBy(() -> owner.measure(plan.dataset(), plan.recipe(), weights))
                .matches(FailureType.WEIGHTS_LOST::matches);
    }
}

package dev.assay.activities.registry;

import com.google.protobuf.Timestamp;
import dev.assay.orchestration.host.HostRecord;
import dev.assay.orchestration.host.HostRecordWorkflow;
import dev.assay.store.Vault;
import dev.assay.workflow.host.Announcement;
import dev.assay.workflow.host.Enrolment;
import dev.assay.workflow.host.HostFile;
import dev.assay.workflow.host.HostLog;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.host.Presence;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Markdown;
import dev.assay.workflow.waiting.Sighting;
import io.temporal.api.common.v1.Payloads;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.enums.v1.PendingActivityState;
import io.temporal.api.workflow.v1.PendingActivityInfo;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.common.converter.DataConverterException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The hosts that the owner knows, read and changed through their {@link HostRecord} workflows. */
public final class HostDirectory {

    private static final KeptWorkflow.Kind<HostRecord, HostFile> KIND = new KeptWorkflow.Kind<>(
            HostRecord.class, HostFile.class, HostFile.EMPTY, HostRecordWorkflow::new, HostRecord::file);

    private final WorkflowClient client;
    private final Vault vault;
    private final Function<HostName, Optional<Presence>> nearby;

    /**
     * What was last heard of a host.
     *
     * @param presence missing if it has said nothing since its record last had news for it
     */
    public record Contact(
            boolean online,
            @Nullable Presence presence,
            @Nullable Instant last) {
        /** What a host with this standing says that it is doing now. */
        public Optional<Presence> now(HostStanding standing) {
            return Optional.ofNullable(presence).filter(said -> online && !standing.revoked());
        }

        public Presence.State state(HostStanding standing) {
            return standing.ban() != null
                    ? Presence.State.BANNED
                    : now(standing).map(Presence::state).orElse(Presence.State.OFFLINE);
        }
    }

    public HostDirectory(WorkflowClient client, Vault vault) {
        this(client, vault, host -> Optional.empty());
    }

    /** The function knows the presence of the hosts that report to this process, which spares a call for each. */
    public HostDirectory(WorkflowClient client, Vault vault, Function<HostName, Optional<Presence>> nearby) {
        this.nearby = nearby;
        this.vault = vault;
        this.client = client;
    }

    /** What is on record under the name, but for logs. A coordinator has to be running to answer. */
    public HostFile file(HostName name) {
        return kept(name).state();
    }

    /** The host's standing, if it has joined. */
    public Optional<HostStanding> standing(HostName name) {
        return Optional.ofNullable(file(name).standing());
    }

    public void enrol(Enrolment enrolment) {
        kept(enrolment.identity().name()).tell(record -> record.enrol(enrolment));
    }

    /** Shuts the host out, and voids the invitations under its name so far. It need not have joined. */
    public void revoke(HostName name, Instant now) {
        kept(name).tell(record -> record.revoke(now.toEpochMilli()));
    }

    /** Asks for the presence of a host that has just started. */
    public void connected(HostName name) {
        record(name).connected();
    }

    public void announced(HostName name, Announcement announcement) {
        kept(name).tell(record -> record.announced(announcement));
    }

    /** The hosts that announce the dataset and are neither banned nor revoked, by name. They need not be online. */
    public List<HostName> holders(String dataset) {
        return names().stream().filter(name -> file(name).offers(dataset)).toList();
    }

    public void ban(HostName name, String reason) {
        kept(name).tell(record -> record.ban(reason));
    }

    public void unban(HostName name) {
        kept(name).tell(HostRecord::unban);
    }

    public void logged(HostName name, HostLog log) {
        record(name).logged(log);
    }

    public Optional<HostLog> log(HostName name, JobKey job) {
        return kept(name).read(record -> record.log(job));
    }

    public List<HostName> names() {
        return new WorkflowRuns(client)
                .open(HostRecord.TYPE).stream()
                        .map(run -> run.getExecution().getWorkflowId())
                        .filter(id -> id.startsWith(HostRecord.ID_PREFIX))
                        .map(id -> new HostName(id.substring(HostRecord.ID_PREFIX.length())))
                        .distinct()
                        .sorted()
                        .toList();
    }

    /** Every host that has joined. Only one that is offline or says that it is banned costs a query. */
    public List<Sighting> sightings() {
        List<Sighting> all = new ArrayList<>();
        for (HostName name : names()) {
            Contact contact = WorkflowRuns.ifKept(() -> contact(name)).orElse(new Contact(false, null, null));
            Presence said = contact.online ? contact.presence : null;
            if (said != null && said.state() != Presence.State.BANNED) {
                all.add(new Sighting(name, false, false, said));
            } else {
                standing(name)
                        .ifPresent(standing ->
                                all.add(new Sighting(name, standing.revoked(), standing.ban() != null, said)));
            }
        }
        return all;
    }

    public Contact contact(HostName name) {
        return nearby.apply(name)
                .map(said -> new Contact(true, said, Instant.now()))
                .orElseGet(() -> ask(name));
    }

    /** Empty unless the details of a heartbeat are a presence. */
    public static Optional<Presence> presence(Payloads details) {
        try {
            return Optional.ofNullable(WorkflowRuns.first(details, Presence.class));
        } catch (DataConverterException e) {
            return Optional.empty();
        }
    }

    private Contact ask(HostName name) {
        var request = DescribeWorkflowExecutionRequest.newBuilder()
                .setNamespace(client.getOptions().getNamespace())
                .setExecution(WorkflowExecution.newBuilder().setWorkflowId(HostRecord.id(name)))
                .build();
        return client
                .getWorkflowServiceStubs()
                .blockingStub()
                .describeWorkflowExecution(request)
                .getPendingActivitiesList()
                .stream()
                .map(HostDirectory::contact)
                .max(Comparator.comparing(Contact::online))
                .orElse(new Contact(false, null, null));
    }

    private static Contact contact(PendingActivityInfo activity) {
        Presence presence = presence(activity.getHeartbeatDetails()).orElse(null);
        Timestamp heard = activity.hasLastHeartbeatTime()
                ? activity.getLastHeartbeatTime()
                : activity.getLastAttemptCompleteTime();
        return new Contact(
                presence != null && activity.getState() == PendingActivityState.PENDING_ACTIVITY_STATE_STARTED,
                presence,
                heard.getSeconds() <= 0 ? null : Instant.ofEpochSecond(heard.getSeconds()));
    }

    void copy() {
        names().forEach(name -> kept(name).copy());
    }

    private KeptWorkflow<HostRecord, HostFile> kept(HostName name) {
        return new KeptWorkflow<>(
                client,
                vault,
                KIND,
                HostRecord.id(name),
                "The keys and the standing of host " + Markdown.code(name.value()));
    }

    private HostRecord record(HostName name) {
        return client.newWorkflowStub(HostRecord.class, HostRecord.id(name));
    }
}

package dev.assay.registry;

import com.google.protobuf.ByteString;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.host.HostRecord;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.host.Presence;
import dev.assay.workflow.message.Converter;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Queues;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.enums.v1.PendingActivityState;
import io.temporal.api.filter.v1.WorkflowTypeFilter;
import io.temporal.api.workflow.v1.PendingActivityInfo;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.ListOpenWorkflowExecutionsRequest;
import io.temporal.api.workflowservice.v1.ListOpenWorkflowExecutionsResponse;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowOptions;
import io.temporal.common.converter.DataConverterException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The hosts that the owner knows, read and changed through their {@link HostRecord} workflows. */
public final class HostDirectory {
    private static final Logger LOG = LoggerFactory.getLogger(HostDirectory.class);

    private final WorkflowClient client;

    public HostDirectory(WorkflowClient client) {
        this.client = client;
    }

    /** Makes the host's record if it has none, and asks for its presence. An existing record keeps its keys. */
    public void connect(HostIdentity host) {
        WorkflowOptions options = WorkflowOptions.newBuilder()
                .setWorkflowId(HostRecord.id(host.name()))
                .setTaskQueue(Queues.COORDINATOR)
                .build();
        client.newUntypedWorkflowStub(HostRecord.TYPE, options)
                .signalWithStart("connected", new Object[0], new Object[] {new HostStanding(host, null)});
    }

    /** The host's standing, if it has a record. A coordinator has to be running to answer. */
    public Optional<HostStanding> standing(HostName name) {
        try {
            return Optional.of(record(name).standing());
        } catch (WorkflowNotFoundException e) {
            return Optional.empty();
        }
    }

    public void ban(HostName name, String reason) {
        try {
            record(name).ban(reason);
        } catch (WorkflowNotFoundException e) {
            LOG.warn("Cannot ban {}: its record has been removed", name);
        }
    }

    public void unban(HostName name) {
        record(name).unban();
    }

    public List<HostName> names() {
        var request = ListOpenWorkflowExecutionsRequest.newBuilder()
                .setNamespace(client.getOptions().getNamespace())
                .setTypeFilter(WorkflowTypeFilter.newBuilder().setName(HostRecord.TYPE));
        Set<HostName> names = new TreeSet<>();
        ByteString page = ByteString.EMPTY;
        do {
            ListOpenWorkflowExecutionsResponse response = client.getWorkflowServiceStubs()
                    .blockingStub()
                    .listOpenWorkflowExecutions(request.setNextPageToken(page).build());
            response.getExecutionsList().stream()
                    .map(execution -> execution.getExecution().getWorkflowId())
                    .filter(id -> id.startsWith(HostRecord.ID_PREFIX))
                    .forEach(id -> names.add(new HostName(id.substring(HostRecord.ID_PREFIX.length()))));
            page = response.getNextPageToken();
        } while (!page.isEmpty());
        return List.copyOf(names);
    }

    /** What the host last said that it is doing; empty if it is offline. */
    public Optional<Presence> presence(HostName name) {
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
                .filter(activity -> activity.getState() == PendingActivityState.PENDING_ACTIVITY_STATE_STARTED)
                .flatMap(activity -> decode(activity).stream())
                .findFirst();
    }

    private static Optional<Presence> decode(PendingActivityInfo activity) {
        try {
            return Optional.ofNullable(Converter.JSON.fromPayloads(
                    0, Optional.of(activity.getHeartbeatDetails()), Presence.class, Presence.class));
        } catch (DataConverterException e) {
            return Optional.empty();
        }
    }

    private HostRecord record(HostName name) {
        return client.newWorkflowStub(HostRecord.class, HostRecord.id(name));
    }
}

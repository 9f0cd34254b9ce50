package dev.assay.client.job;

import dev.assay.activities.registry.EndedRequest;
import dev.assay.audit.Bundle;
import dev.assay.audit.text.Shell;
import dev.assay.client.connection.Connection;
import dev.assay.client.console.ClientException;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.message.Text;
import java.util.Optional;
import java.util.function.Consumer;

/** One request for predictions in a cluster, as the commands ask and tell it. The entry is as old as the handle. */
public record RequestHandle(Connection cluster, JobEntry entry) {
    public static RequestHandle find(Connection cluster, String id) {
        return named(cluster, id)
                .orElseThrow(() -> ClientException.badInput(
                        "there is no request '" + Text.harmless(id) + "'. 'assay jobs' lists them."));
    }

    /** For a command that takes either. Where a job and a request have had one id, it means the job. */
    public static Optional<RequestHandle> unlessAJob(Connection cluster, String id) {
        return named(cluster, id).filter(request -> cluster.jobs().find(id).isEmpty());
    }

    public String id() {
        return entry.job().id();
    }

    public RequestStatus status() {
        return cluster.requests().status(entry);
    }

    /** Returns whether the request was running. */
    public boolean cancel() {
        return cluster.requests().cancel(entry);
    }

    public EndedRequest awaitEnd(Consumer<RequestStatus> listener) {
        return Requests.awaitEnd(cluster.requests(), entry, listener);
    }

    /** The evidence of a request that has ended. */
    public Bundle bundle() {
        if (!status().state().ended()) {
            throw ClientException.badInput("the request is still running. 'assay predict " + Shell.word(id())
                    + " --resume --bundle FILE.zip' waits for its end.");
        }
        EndedRequest ended = awaitEnd(status -> {});
        return Bundle.of(cluster.owner().publicIdentity(), ended.result(), ended.history());
    }

    private static Optional<RequestHandle> named(Connection cluster, String id) {
        return cluster.requests().find(id).map(entry -> new RequestHandle(cluster, entry));
    }
}

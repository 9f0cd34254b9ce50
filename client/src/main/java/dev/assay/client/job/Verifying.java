package dev.assay.client.job;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.audit.Bundle;
import dev.assay.audit.Repetition;
import dev.assay.audit.RunHistory;
import dev.assay.audit.VerifyResult;
import dev.assay.audit.text.Shell;
import dev.assay.audit.text.StatusText;
import dev.assay.client.connection.Connection;
import dev.assay.client.console.ClientException;
import dev.assay.crypto.PublicIdentity;
import dev.assay.dataset.Manifest;
import dev.assay.store.Vault;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.WeightsSpec;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import io.temporal.api.history.v1.History;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Has an ended job repeated by other hosts, and finds the job that did so. Its id is the first one's, with a suffix. */
public record Verifying(Connection cluster, JobStatus first) {
    private static final String SUFFIX = ".verify";

    /** The job that is repeating the first or has, or else a new one. */
    public JobHandle startOrFind(JobHandle job) {
        return attempts()
                .filter(again -> again.isRunning() || again.status().state() == JobState.COMPLETED)
                .findFirst()
                .orElseGet(() -> start(job));
    }

    /** Empty until a job has repeated the first to its end. */
    public Optional<VerifyResult> verdict() {
        return completed().map(again -> VerifyResult.of(first, again.result()));
    }

    private Optional<ArchivedJob> completed() {
        if (!first.state().hasModel()) {
            return Optional.empty();
        }
        return attempts()
                .filter(again -> again.status().state() == JobState.COMPLETED)
                .map(JobHandle::awaitEnd)
                .findFirst();
    }

    /** The first job's evidence, with that of its repetition. */
    Bundle bundle(List<History> histories) {
        PublicIdentity owner = cluster.owner().publicIdentity();
        Bundle own = Bundle.of(owner, first, histories);
        return completed()
                .map(again -> own.repeatedBy(
                        Bundle.of(owner, again.result(), cluster.jobs().histories(again))))
                .orElse(own);
    }

    private Stream<JobHandle> attempts() {
        Pattern ids = Pattern.compile(Pattern.quote(first.id() + SUFFIX) + "-\\d+");
        return cluster.jobs().all().stream()
                .filter(entry -> ids.matcher(entry.job().id()).matches())
                .map(entry -> new JobHandle(cluster, entry))
                .filter(again -> again.input()
                        .path("verifies")
                        .path("job")
                        .path("run")
                        .asText()
                        .equals(first.run()));
    }

    private JobHandle start(JobHandle job) {
        if (!first.state().hasModel() || first.round() == 0) {
            throw ClientException.badInput("job " + Text.harmless(first.id()) + " is " + first.state() + " after "
                    + StatusText.count(first.round(), "round")
                    + ". Only the trained model of a job that has completed or was stopped can be verified.");
        }
        if (first.federation() != null) {
            throw ClientException.badInput("the job's rows stay on its sites, so no other host can repeat its work.");
        }
        Bundle bundle = job.bundle();
        requireInputs(RunHistory.job(RunHistory.all(bundle.histories())));
        Repetition repetition = new Repetition(bundle);
        JsonNode input = repetition.input(cluster.vault().storeRecord(repetition.claims()));
        return new JobHandle(cluster, Jobs.start(cluster.client(), cluster.jobs(), input, first.id() + SUFFIX, null));
    }

    private void requireInputs(JobSpec job) {
        Vault vault = cluster.vault();
        Sealed dataset = requireNonNull(job.data().packed());
        if (!vault.has(dataset.blob())
                || !Manifest.open(vault, dataset)
                        .entries()
                        .allMatch(entry -> vault.has(entry.chunk().blob()))) {
            throw removed("packed data");
        }
        WeightsSpec given = job.weights();
        if (given != null && !vault.has(requireNonNull(given.packed()).sealed().blob())) {
            throw removed("first weights");
        }
    }

    private ClientException removed(String what) {
        return ClientException.badInput("'assay gc' has removed the job's " + what
                + ", so hosts cannot repeat it. 'assay audit " + Shell.word(first.id())
                + " --recompute --data PATH' repeats it on this machine, from the files.");
    }
}

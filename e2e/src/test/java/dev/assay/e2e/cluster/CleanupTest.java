package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.assay.client.home.Home;
import dev.assay.client.job.Jobs;
import dev.assay.client.packing.Cleanup;
import dev.assay.crypto.DataKey;
import dev.assay.crypto.Sha256;
import dev.assay.dataset.Manifest;
import dev.assay.store.KeyedBlob;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.verification.Commitment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CleanupTest {
    private static final String JOB = "{'shards': 1, 'training': {'rounds': 2}}";

    @TempDir
    Path folder;

    @Test
    void endedJobKeepsOnlyItsModelAndEvidenceAndItsDataGoesOnceNoJobNeedsIt() throws Exception {
        try (TestCluster cluster = new TestCluster(folder)) {
            cluster.honest("ann");
            JobEntry job = cluster.start(JOB);
            JobStatus result = cluster.result(job);
            await().until(() -> cluster.jobs.all().get(0).ending() != null);
            List<BlobRef> chunks = Manifest.open(cluster.vault, result.stored().dataset())
                    .entries()
                    .map(entry -> entry.chunk().blob())
                    .toList();
            JsonNode checked = cluster.input("{'shards': 1, 'hosts': {'min': 2}}");

            Set<String> before = stored();
            Cleanup.Freed planned = collect(cluster, true);
            assertThat(stored()).containsAll(before);
            Cleanup.Freed freed = collect(cluster, false);
            assertThat(planned.blobs()).isPositive();
            assertThat(Sets.difference(before, stored())).hasSizeGreaterThanOrEqualTo(planned.blobs());
            assertThat(freed.datasetsKept())
                    .as("for the input that was checked")
                    .isOne();

            JobEntry waiting = cluster.start(checked);
            cluster.awaitStatus(waiting, status -> status.state() == JobState.AWAITING_HOSTS);
            MoreFiles.deleteDirectoryContents(folder.resolve("gc/reserved"), RecursiveDeleteOption.ALLOW_INSECURE);
            assertThat(collect(cluster, false).datasetsKept())
                    .as("for the job that runs")
                    .isOne();
            assertThat(chunks).allMatch(cluster.vault::has);

            cluster.workflow(waiting).stop();
            List<ArchivedJob> ended = List.of(Jobs.awaitEnd(cluster.jobs, job), Jobs.awaitEnd(cluster.jobs, waiting));
            await().until(() -> cluster.jobs.all().stream().allMatch(entry -> entry.ending() != null));
            assertThat(collect(cluster, false).datasetsKept()).isZero();

            Set<String> left = stored();
            for (JobEntry entry : cluster.jobs.all()) {
                assertThat(left.remove(entry.ending().archive().blob().id())).isTrue();
            }
            Json.MAPPER
                    .valueToTree(ended)
                    .findValues("blob")
                    .forEach(blob -> left.remove(blob.path("id").asText()));
            assertThat(left).as("at most a host's log for each job").hasSizeLessThanOrEqualTo(2);
            assertThat(Sha256.of(cluster.vault.open(result.stored().weights(), Purpose.WEIGHTS)))
                    .isEqualTo(result.weightsSha256());
            assertThat(Manifest.open(cluster.vault, result.stored().dataset()).entries())
                    .hasSameSizeAs(chunks);
            assertThat(cluster.result(job)).isEqualTo(result);

            assertThat(collect(cluster, false).blobs()).isZero();
            Files.delete(folder.resolve("gc/collected.json"));
            assertThat(collect(cluster, false).blobs()).isZero();
            assertThat(cluster.input(JOB).path("data")).as("packed again").isNotEqualTo(checked.path("data"));
        }
    }

    @Test
    void blobThatAHostPassedOffAsItsUploadStays() throws Exception {
        try (TestCluster cluster = new TestCluster(folder)) {
            KeyedBlob known = cluster.vault.put(new byte[100]);
            cluster.host("mallory", null, (honest, identity) -> new Forwarding(honest) {
                @Override
                public Trained train(TrainTask task) {
                    Sealed upload = new Sealed(
                            known.blob(),
                            task.owner()
                                    .wrap(
                                            DataKey.fromRevealed(known.key()),
                                            task.id().uploadPurpose()));
                    return new Trained(
                            Commitment.sign(
                                    identity,
                                    task.id(),
                                    honest.train(task).commitment().boundaries(),
                                    upload),
                            0);
                }
            });
            JobEntry job = cluster.start(JOB);
            cluster.awaitStatus(job, status -> !status.convictions().isEmpty());
            cluster.workflow(job).stop();
            await().until(() -> cluster.jobs.all().get(0).ending() != null);

            assertThat(collect(cluster, false).datasetsKept())
                    .as("the job took up its reservation")
                    .isZero();

            assertThat(cluster.vault.has(known.blob())).isTrue();
        }
    }

    private Cleanup.Freed collect(TestCluster cluster, boolean dryRun) throws IOException {
        return Cleanup.run(new Home(folder), cluster.client, cluster.vault, dryRun);
    }

    private Set<String> stored() {
        return Stream.of(folder.resolve("store").toFile().list())
                .filter(name -> name.length() == 64)
                .collect(Collectors.toCollection(HashSet::new));
    }
}

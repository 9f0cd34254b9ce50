package dev.assay.activities.host;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.compute.model.Engines;
import dev.assay.compute.model.Grant;
import dev.assay.compute.model.Rows;
import dev.assay.compute.scoring.HeldOut;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Manifest;
import dev.assay.dataset.Schema;
import dev.assay.executor.Model;
import dev.assay.executor.Tensors;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.site.ResidentData;
import dev.assay.site.SiteRows;
import dev.assay.store.KeyedBlob;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.work.Recipe;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a host does with rows of its own. Only sums and scores come out. */
final class SiteTasks {
    private static final Logger LOG = LoggerFactory.getLogger(SiteTasks.class);

    // Scoring all of a large site's training rows would add a third to its round. They are shuffled, so the first will
    // do.
    private static final int SCORED_TRAINING_ROWS = 10_000;

    private final ResidentData data;
    private final Vault vault;
    private final Engines engines;
    private final Cache<KeyedBlob, Schema> schemas =
            CacheBuilder.newBuilder().maximumSize(2).build();

    SiteTasks(ResidentData data, Vault vault, Engines engines) {
        this.data = data;
        this.vault = vault;
        this.engines = engines;
    }

    HostActivities.Surveyed survey(HostActivities.SurveyTask task) {
        try {
            return new HostActivities.Surveyed(
                    vault.seal(Json.bytes(data.survey(task.lease().job(), task.data())), task.owner(), Purpose.SURVEY));
        } catch (InvalidDataException e) {
            throw FailureType.JOB_FAULT.failure(String.valueOf(e.getMessage()));
        }
    }

    Rows trainingRows(JobKey job, Recipe recipe, Grant grant) {
        data.change(job, requireNonNull(recipe.resident()), schema(grant)).ifPresent(LOG::warn);
        return rows(job, recipe, grant, SiteRows.Part.TRAIN);
    }

    HostActivities.Scored score(HostActivities.ScoreTask task, Grant grant, Tensors weights, long fetchedBytes) {
        Recipe recipe = task.recipe();
        try (Model model = engines.open(recipe)) {
            Function<SiteRows.Part, HeldOut> scorer =
                    part -> new HeldOut(rows(task.id().job(), recipe, grant, part), 1, recipe);
            return new HostActivities.Scored(
                    task.test()
                            ? null
                            : scorer.apply(SiteRows.Part.TRAIN).evaluate(model, weights, SCORED_TRAINING_ROWS),
                    scorer.apply(task.test() ? SiteRows.Part.TEST : SiteRows.Part.VALIDATION)
                            .evaluate(model, weights),
                    fetchedBytes);
        }
    }

    private Rows rows(JobKey job, Recipe recipe, Grant grant, SiteRows.Part part) {
        SiteRows rows = data.rows(job, requireNonNull(recipe.resident()), schema(grant));
        return new Rows(rows.chunkRows(part), index -> rows.chunk(part, index));
    }

    private Schema schema(Grant grant) {
        return schemas.asMap()
                .computeIfAbsent(
                        grant.starts().get(1),
                        keyed -> Manifest.open(vault, keyed).schema());
    }
}

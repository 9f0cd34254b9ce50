package dev.assay.compute.owner;

import dev.assay.crypto.CryptoException;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Manifest;
import dev.assay.site.Pooling;
import dev.assay.site.Survey;
import dev.assay.store.BadBlobException;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.JobSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a plan needs to know of a job's data, whether that is packed or stays on its sites.
 *
 * @param shardRows the rows that each shard counts as
 * @param rowBytes what a host fetches for a row
 * @param replayed whether other hosts repeat a shard's work, which then has to give the same bits
 */
record PlannedData(
        Manifest manifest,
        List<Integer> shardRows,
        int rowBytes,
        boolean replayed,
        List<Plan.Site> sites,
        List<String> notes) {
    private static final int MOST_NOTES = 20;

    static PlannedData packed(Manifest manifest) {
        return new PlannedData(
                manifest, manifest.shardRows(), manifest.schema().rowBytes(), true, List.of(), List.of());
    }

    /** Pools the surveys. Throws {@link InvalidJobException} or {@link InvalidDataException}, naming the host that does not fit. */
    static PlannedData atSites(JobSpec job, Map<HostName, Sealed> sealed, Vault vault) {
        if (sealed.size() > JobSpec.MOST_UNGROUPED_SHARDS) {
            throw new InvalidJobException(
                    "data.resident",
                    "is held by " + sealed.size() + " hosts, and a job takes " + JobSpec.MOST_UNGROUPED_SHARDS
                            + ". Choose some with hosts.only.");
        }
        SortedMap<HostName, Survey> surveys = new TreeMap<>();
        sealed.forEach((host, survey) -> surveys.put(host, read(host, survey, vault)));
        int[] claims = surveys.values().stream()
                .mapToInt(Survey::trainingRows)
                .sorted()
                .toArray();
        int cap = (int) (job.aggregate().maxWeight() * claims[(claims.length - 1) / 2]);
        SortedMap<HostName, Integer> counted = new TreeMap<>();
        List<String> notes = new ArrayList<>();
        surveys.forEach((host, survey) -> {
            counted.put(host, Math.min(cap, survey.trainingRows()));
            if (survey.trainingRows() > cap) {
                notes.add(host + " says that it trains on " + survey.trainingRows() + " rows, and counts as " + cap
                        + " (aggregate.maxWeight)");
            }
        });
        Pooling.Pooled pooled = Pooling.pool(job.data(), surveys, counted);
        notes.addAll(pooled.notes());
        return new PlannedData(
                Manifest.ofSchema(pooled.schema()),
                List.copyOf(counted.values()),
                0,
                false,
                surveys.entrySet().stream()
                        .map(site ->
                                new Plan.Site(site.getKey(), site.getValue().trainingRows()))
                        .toList(),
                notes.stream().limit(MOST_NOTES).map(Text::harmless).toList());
    }

    private static Survey read(HostName host, Sealed survey, Vault vault) {
        try {
            return Survey.parse(vault.open(survey, Purpose.SURVEY));
        } catch (BadBlobException | CryptoException | IllegalArgumentException e) {
            throw new InvalidJobException(
                    "data.resident",
                    "the survey of " + host + " cannot be read. Upgrade that host, or leave it out with hosts.only.");
        }
    }
}

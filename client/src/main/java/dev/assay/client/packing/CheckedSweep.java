package dev.assay.client.packing;

import com.google.common.base.CaseFormat;
import dev.assay.activities.registry.JobDirectory;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.home.Home;
import dev.assay.store.Vault;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.JobSettings;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.KeyOverride;
import dev.assay.workflow.sweep.SweepSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The jobs of a sweep, on their way to being packed. Those that read the data alike share one packing. */
public final class CheckedSweep {
    private final Home home;
    private final List<List<KeyOverride>> combinations;
    private final List<JobFile> files;
    private final @Nullable Path data;
    private final boolean repack;

    /** Reads every job, and checks none against its data yet. */
    public CheckedSweep(
            Home home, Path job, List<List<KeyOverride>> combinations, @Nullable Path data, boolean repack) {
        this.home = home;
        this.combinations = combinations;
        this.files = combinations.stream().map(set -> new JobFile(job, set)).toList();
        this.data = data;
        this.repack = repack;
    }

    public List<JobSpec> specs() {
        return files.stream().map(JobFile::spec).toList();
    }

    /** Refuses what the workflow would. */
    public void requireFit(@Nullable Integer parallel, @Nullable Integer stopWorstAfter) {
        try {
            new SweepSpec(List.of(), parallel, stopWorstAfter).requireFit(specs());
        } catch (InvalidJobException e) {
            String flag = "--" + CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_HYPHEN, e.place());
            String message = String.valueOf(e.getMessage());
            throw ClientException.badInput(e.place().contains(".") ? message : message.replace(e.place() + ":", flag));
        }
    }

    public List<SweepSpec.Variant> pack(Vault vault, JobDirectory earlierJobs) throws IOException {
        List<SweepSpec.Variant> variants = new ArrayList<>();
        try (Console.Scope unused = Console.withoutRepeats()) {
            for (int index = 0; index < files.size(); index++) {
                Map<String, String> set = new LinkedHashMap<>();
                combinations.get(index).forEach(one -> set.put(one.key(), JobSettings.text(one.value())));
                try (CheckedJob job = new CheckedJob(home, files.get(index), data, repack && index == 0)) {
                    variants.add(new SweepSpec.Variant(set, job.pack(vault, earlierJobs)));
                }
            }
        }
        return variants;
    }
}

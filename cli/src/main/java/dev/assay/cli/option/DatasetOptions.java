package dev.assay.cli.option;

import dev.assay.client.console.ClientException;
import dev.assay.workflow.host.Announcement;
import dev.assay.workflow.host.HeldDataset;
import dev.assay.workflow.message.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Option;

/** The datasets that a host holds. */
public final class DatasetOptions {
    @Option(
            names = "--dataset",
            paramLabel = "NAME=PATH",
            description = "A dataset that stays on this host, for jobs with data.resident. May be repeated.")
    private List<String> given = new ArrayList<>();

    /** The paths by name. What they hold is read when the host starts. */
    public Map<String, Path> datasets() {
        if (given.size() > Announcement.MOST_DATASETS) {
            throw ClientException.badInput("a host takes --dataset up to " + Announcement.MOST_DATASETS
                    + " times. Run a second host for the others.");
        }
        Map<String, Path> datasets = new TreeMap<>();
        for (String option : given) {
            int equals = option.indexOf('=');
            if (equals < 0 || equals == option.length() - 1) {
                throw ClientException.badInput("--dataset takes NAME=PATH, such as patients=patients.csv, not '"
                        + Text.harmless(option) + "'.");
            }
            String name = option.substring(0, equals);
            try {
                HeldDataset.requireName(name);
                if (datasets.put(name, Path.of(option.substring(equals + 1))) != null) {
                    throw ClientException.badInput(
                            "--dataset names " + name + " twice. Give each dataset a name of its own.");
                }
            } catch (IllegalArgumentException e) {
                throw ClientException.badInput("--dataset: " + Text.harmless(e.getMessage()) + ".");
            }
        }
        return datasets;
    }
}

package dev.assay.workflow.host;

import dev.assay.workflow.message.Json;
import java.util.List;

/** All the datasets that a host holds. It is written to the host's record, so it is small. */
public record Announcement(List<HeldDataset> datasets) {
    public static final int MOST_DATASETS = 32;
    /** As JSON. */
    public static final int MOST_BYTES = 32 << 10;

    public Announcement {
        datasets = List.copyOf(datasets);
        if (datasets.size() > MOST_DATASETS
                || datasets.stream().map(HeldDataset::name).distinct().count() < datasets.size()
                || Json.bytes(datasets).length > MOST_BYTES) {
            throw new IllegalArgumentException("a host may announce " + MOST_DATASETS
                    + " datasets of different names, in " + MOST_BYTES + " bytes");
        }
    }

    /** With fewer of the wide tables' columns listed, until it fits. */
    public static Announcement fitting(List<HeldDataset> datasets) {
        List<HeldDataset> listed = datasets;
        for (int columns = 1024; columns > 0 && Json.bytes(listed).length > MOST_BYTES; columns /= 2) {
            int most = columns - 1;
            listed = datasets.stream().map(dataset -> dataset.listing(most)).toList();
        }
        return new Announcement(listed);
    }
}

package dev.assay.site;

import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Schema;
import dev.assay.dataset.reading.Discretion;
import dev.assay.dataset.reading.Excerpt;
import dev.assay.dataset.reading.Outline;
import dev.assay.dataset.reading.Slice;
import dev.assay.workflow.host.Announcement;
import dev.assay.workflow.host.HeldDataset;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.DataSpec;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The datasets that a host holds, by name. Its refusals go to the owner, so they quote no cell and no path: the whole
 * cause is in the host's own log. For any thread.
 */
public final class ResidentData {
    /** Marks the log lines that can quote cells and paths. Whoever sends the log to the owner must leave them out. */
    public static final String PRIVATE_LOG = "Not sent to the owner:";

    private static final Logger LOG = LoggerFactory.getLogger(ResidentData.class);
    /** A host works for one job at a time, but a task of the job before may still be ending. */
    private static final int MOST_CACHED = 2;

    private final SortedMap<String, Path> datasets;
    private final Path scratchFolder;
    private final Map<Use, SiteRows> cached = new LinkedHashMap<>();

    private record Use(DataSpec spec, Schema pooled) {}

    /** The scratch folder takes private temporary files, and is made when it is needed. */
    public ResidentData(Map<String, Path> datasets, Path scratchFolder) {
        this.datasets = new TreeMap<>(datasets);
        this.scratchFolder = scratchFolder;
    }

    /**
     * Reads the job's dataset afresh.
     *
     * @throws InvalidDataException if it is not held, cannot be read as the job says, or has too few rows
     */
    public Survey survey(DataSpec spec) {
        try (Slice slice = read(spec)) {
            try {
                Survey survey = Surveyor.survey(slice, new Splits(slice));
                if (Json.bytes(survey).length > Survey.MOST_BYTES) {
                    throw new InvalidDataException(
                            "has too many columns and categories to describe. Choose some with data.columns.");
                }
                return survey;
            } catch (InvalidDataException e) {
                throw refusal(spec, String.valueOf(e.getMessage()));
            } catch (IllegalArgumentException e) {
                throw refusal(spec, "cannot be described, since " + e.getMessage() + ". Correct its files.");
            }
        }
    }

    /**
     * The job's rows, which are read once and kept until {@link #release}. The same files give the same chunks.
     *
     * @throws InvalidDataException as {@link #survey} does, and if the files no longer fit the schema
     */
    public synchronized SiteRows rows(DataSpec spec, Schema pooled) {
        cached.values().removeIf(rows -> !rows.isOpen());
        Use use = new Use(spec, pooled);
        SiteRows rows = cached.remove(use);
        if (rows == null) {
            rows = encode(spec, pooled);
        }
        cached.put(use, rows);
        if (cached.size() > MOST_CACHED) {
            Iterator<SiteRows> oldest = cached.values().iterator();
            oldest.next().close();
            oldest.remove();
        }
        return rows;
    }

    /**
     * Reads every dataset, to tell the owner what is held.
     *
     * @throws InvalidDataException for the host's operator alone: this one may quote cells and paths
     */
    public Announcement announcement() {
        List<HeldDataset> held = new ArrayList<>();
        datasets.forEach((name, path) -> {
            Outline outline;
            try {
                outline = Outline.of(path, scratchFolder);
            } catch (InvalidDataException e) {
                throw new InvalidDataException("--dataset " + name + ": " + e.getMessage(), e);
            }
            List<HeldDataset.Column> columns = outline.columns().entrySet().stream()
                    .map(column -> new HeldDataset.Column(column.getKey(), column.getValue()))
                    .toList();
            held.add(new HeldDataset(name, outline.rows(), columns, 0, outline.inputShape()));
        });
        return Announcement.fitting(held);
    }

    /** Frees the rows that were read. */
    public synchronized void release() {
        cached.values().forEach(SiteRows::close);
        cached.clear();
    }

    private SiteRows encode(DataSpec spec, Schema pooled) {
        Slice slice = read(spec);
        try {
            return new SiteRows(slice, pooled);
        } catch (RuntimeException | Error e) {
            slice.close();
            if (e instanceof InvalidDataException) {
                throw refusal(spec, String.valueOf(e.getMessage()));
            }
            throw e;
        }
    }

    private Slice read(DataSpec spec) {
        Path path = datasets.get(Objects.toString(spec.resident(), ""));
        if (path == null) {
            throw refusal(spec, "is not on this host. Start the host with --dataset NAME=PATH.");
        }
        // Neither refusal has its cause attached, since a failure's causes travel with it.
        try {
            return Slice.read(path, spec, scratchFolder);
        } catch (InvalidDataException e) {
            LOG.warn("{} a job cannot read the dataset {}: {}", PRIVATE_LOG, spec.resident(), e.getMessage());
            throw refusal(
                    spec, "cannot be read: " + Discretion.retell(e, spec) + " The host's own log has the details.");
        } catch (UncheckedIOException e) {
            LOG.warn("{} a job cannot read the dataset {}: {}", PRIVATE_LOG, spec.resident(), e.getMessage());
            throw refusal(
                    spec,
                    "cannot be read, since the host's disk failed or is full. The host's own log has the details.");
        }
    }

    private static InvalidDataException refusal(DataSpec spec, String problem) {
        return new InvalidDataException(
                "the dataset " + Excerpt.of(Objects.toString(spec.resident(), "")) + " " + problem);
    }
}

package dev.assay.site;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Schema;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.reading.DataFormats;
import dev.assay.dataset.reading.DatasetReader;
import dev.assay.dataset.records.RecordFormat;
import dev.assay.dataset.rows.DataFormat;
import dev.assay.dataset.rows.ParsedRows;
import dev.assay.dataset.rows.Source;
import dev.assay.dataset.table.TableFormat;
import dev.assay.dataset.table.TableOutline;
import dev.assay.workflow.host.Announcement;
import dev.assay.workflow.host.HeldDataset;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.DataSpec;
import dev.assay.workflow.spec.ReadingOptions;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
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
    private final SurveyedRows surveyed;
    private final Cache<Use, SiteRows> cached = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(MOST_CACHED)
            .<Use, SiteRows>removalListener(
                    removal -> Objects.requireNonNull(removal.getValue()).close())
            .build();

    /** How the files were when the rows in use were read, until a change has been told. */
    private final Map<Use, FileStamps> stampsAtReading = new HashMap<>();

    private record Use(JobKey job, DataSpec spec, Schema pooled) {}

    /** The scratch folder takes private temporary files, and is made when it is needed. */
    public ResidentData(Map<String, Path> datasets, Path scratchFolder) {
        this.datasets = new TreeMap<>(datasets);
        this.scratchFolder = scratchFolder;
        this.surveyed = new SurveyedRows(scratchFolder.resolve("surveyed"));
    }

    /**
     * Reads the job's dataset afresh.
     *
     * @throws InvalidDataException if it is not held, cannot be read as the job says, or has too few rows
     */
    public Survey survey(JobKey job, DataSpec spec) {
        ParsedRows rows = read(spec);
        Survey survey;
        try (rows) {
            survey = Surveyor.survey(rows);
            surveyed.remember(job, SurveyedRows.hash(rows));
        } catch (InvalidDataException e) {
            throw refusal(spec, String.valueOf(e.getMessage()));
        } catch (IllegalArgumentException e) {
            throw refusal(spec, "cannot be described, since " + e.getMessage() + ". Correct its files.");
        }
        if (Json.bytes(survey).length > Survey.MOST_BYTES) {
            throw refusal(spec, "has too many columns and categories to describe. Choose some with data.columns.");
        }
        return survey;
    }

    /**
     * The job's rows, which are read once and kept until {@link #release}. The same files give the same chunks.
     *
     * @throws InvalidDataException as {@link #survey} does, and if the files no longer hold the rows that were surveyed
     */
    public synchronized SiteRows rows(JobKey job, DataSpec spec, Schema pooled) {
        Use use = new Use(job, spec, pooled);
        SiteRows rows = cached.getIfPresent(use);
        if (rows == null || !rows.isOpen()) {
            FileStamps before = stamps(spec);
            rows = encode(job, spec, pooled);
            cached.put(use, rows);
            stampsAtReading.put(use, before);
        }
        return rows;
    }

    /** Returns a warning, once, if the files have been written to since the job's {@link #rows} were read. */
    public synchronized Optional<String> change(JobKey job, DataSpec spec, Schema pooled) {
        Use use = new Use(job, spec, pooled);
        FileStamps before = stampsAtReading.get(use);
        if (before == null || before.equals(stamps(spec))) {
            return Optional.empty();
        }
        stampsAtReading.remove(use);
        return Optional.of(
                "The files of the dataset " + Excerpt.of(Objects.toString(spec.resident(), ""))
                        + " have changed during the job, which goes on with the rows that it began with. If this host has to read them again and they differ, it leaves the job.");
    }

    /**
     * Reads every dataset, to tell the owner what is held.
     *
     * @throws InvalidDataException for the host's operator alone: this one may quote cells and paths
     */
    public Announcement announcement() {
        List<HeldDataset> held = new ArrayList<>();
        datasets.forEach((name, path) -> {
            try {
                held.add(describe(name, path));
            } catch (InvalidDataException e) {
                throw new InvalidDataException("--dataset " + name + ": " + e.getMessage(), e);
            }
        });
        return Announcement.fitting(held);
    }

    /** Frees the rows that were read. */
    public synchronized void release() {
        cached.invalidateAll();
        stampsAtReading.clear();
    }

    /** A folder of tables, or a table of one column, can be read only as records. */
    private HeldDataset describe(String name, Path path) {
        return settled(data -> describe(name, path, data), Map.of("format", "records"));
    }

    private HeldDataset describe(String name, Path path, DataSpec spec) {
        DataFormat format = DataFormats.of(Source.of(path, null, spec.reading(), null));
        if (format instanceof TableFormat) {
            Function<DataSpec, TableOutline> open =
                    data -> new TableOutline(Source.of(path, null, data.reading(), null));
            return settled(open, Map.of("header", false)).describe(name);
        }
        Function<DataSpec, ParsedRows> read = data -> DatasetReader.readPart(path, data, scratchFolder);
        try (ParsedRows rows =
                format instanceof RecordFormat ? read.apply(spec) : settled(read, Map.of("task", "regression"))) {
            return new HeldDataset(
                    name, rows.file().rows(), List.of(), 0, rows.draft().inputShape());
        }
    }

    /** What detection leaves open is for a job to say, so the dataset passes if it can be read with this option. */
    private static <T> T settled(Function<DataSpec, T> read, Map<String, Object> option) {
        try {
            return read.apply(new DataSpec("", null, null));
        } catch (InvalidDataException undecided) {
            try {
                return read.apply(DataSpec.parse(
                        Json.MAPPER.<ObjectNode>valueToTree(option).put("path", "held")));
            } catch (InvalidDataException e) {
                undecided.addSuppressed(e);
                throw undecided;
            }
        }
    }

    private SiteRows encode(JobKey job, DataSpec spec, Schema pooled) {
        ParsedRows rows = read(spec);
        try {
            SiteRows encoded = new SiteRows(rows, pooled);
            surveyed.requireSame(job, SurveyedRows.hash(rows));
            return encoded;
        } catch (RuntimeException | Error e) {
            rows.close();
            if (e instanceof InvalidDataException) {
                throw refusal(spec, String.valueOf(e.getMessage()));
            }
            throw e;
        }
    }

    private FileStamps stamps(DataSpec spec) {
        Path path = datasets.get(Objects.toString(spec.resident(), ""));
        return path == null ? FileStamps.NONE : FileStamps.of(path);
    }

    private ParsedRows read(DataSpec spec) {
        Path path = datasets.get(Objects.toString(spec.resident(), ""));
        if (path == null) {
            throw refusal(spec, "is not on this host. Start the host with --dataset NAME=PATH.");
        }
        try {
            return DatasetReader.readPart(path, spec, scratchFolder);
        } catch (InvalidDataException | UncheckedIOException e) {
            LOG.warn("{} a job cannot read the dataset {}: {}", PRIVATE_LOG, spec.resident(), e.getMessage());
            String cause = e instanceof InvalidDataException invalid
                    ? ": " + retell(invalid)
                    : ", since the host's disk failed or is full.";
            // It has no cause attached, since a failure's causes travel with it.
            throw refusal(spec, "cannot be read" + cause + " The host's own log has the details.");
        }
    }

    /** The kind of a refusal, its position and the options that it names. Nothing of its message is copied. */
    private static String retell(InvalidDataException refusal) {
        String keys = Stream.concat(Stream.of("label"), ReadingOptions.KEYS.stream())
                .map(key -> "data." + key)
                .filter(String.valueOf(refusal.getMessage())::contains)
                .collect(joining(", "));
        return refusal.fault().words()
                + (refusal.position().isEmpty() ? "." : " (" + refusal.position() + ").")
                + (keys.isEmpty() ? "" : " Check " + keys + ".");
    }

    private static InvalidDataException refusal(DataSpec spec, String problem) {
        return new InvalidDataException(
                "the dataset " + Excerpt.of(Objects.toString(spec.resident(), "")) + " " + problem);
    }
}

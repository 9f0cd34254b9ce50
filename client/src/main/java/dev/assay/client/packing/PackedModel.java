package dev.assay.client.packing;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterators;
import dev.assay.audit.text.StatusText;
import dev.assay.client.console.Console;
import dev.assay.client.console.ProgressBar;
import dev.assay.client.home.Home;
import dev.assay.compute.model.Engines;
import dev.assay.crypto.AtomicFile;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Statement;
import dev.assay.dataset.BatchBuilder;
import dev.assay.dataset.Dataset;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Schema;
import dev.assay.dataset.reading.DataSources;
import dev.assay.executor.Batch;
import dev.assay.executor.FileExecutor;
import dev.assay.executor.InvalidModelException;
import dev.assay.executor.InvalidRowException;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Numerics;
import dev.assay.store.Vault;
import dev.assay.store.folder.FolderCache;
import dev.assay.store.folder.FolderContent;
import dev.assay.store.folder.FolderListing;
import dev.assay.workflow.blob.PackedFolder;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.spec.JobSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A model's files on their way to being packed. They are hashed and copied at once, so later edits change no job. */
final class PackedModel {
    private static final int FINDINGS_VERSION = 1;
    private static final int MOST_NAMED = 6;

    private final Home home;
    private final JobFile file;
    private final Engines engines = Engines.installed(Numerics.DEFAULT);
    private final FolderCache cache = engines.folders().cache();
    private final Map<String, FolderContent> contents = new TreeMap<>();
    private final Map<String, Object> added = new TreeMap<>();

    /** The sources are missing for resident rows. */
    PackedModel(Home home, JobFile file, @Nullable DataSources data) throws IOException {
        this.home = home;
        this.file = file;
        if (engines.executor(file.spec().executor()) instanceof FileExecutor executor) {
            Map<String, Object> definition = PackedFolder.without(file.spec().model());
            for (var folder : located(() -> executor.files(definition, file::resolve, Console::say))
                    .entrySet()) {
                boolean isCode = !folder.getKey().equals(FileExecutor.BASE)
                        && folder.getValue().size() > 1;
                add(folder.getKey(), isCode ? withoutRows(folder.getValue(), data) : folder.getValue());
                Console.say(describe(folder.getKey()));
            }
            located(() -> {
                engines.provision(executor.name(), spec().model(), Console::say);
                return true;
            });
        }
    }

    /** The job with what is known of its files so far. */
    JobSpec spec() {
        return contents.isEmpty() ? file.spec() : JobParser.parse(withFiles(file.input(null), role -> null));
    }

    /** Has the executor look at the rows, unless it has seen the same ones. The fingerprint is theirs. */
    void examine(Schema schema, Sha256 fingerprint, Supplier<Dataset> rows) throws IOException {
        if (!(engines.executor(file.spec().executor()) instanceof FileExecutor executor)) {
            return;
        }
        JobSpec job = spec();
        int batch = Objects.requireNonNullElse(
                job.training().optimizer().microBatchSize(), job.training().batchSize());
        Sha256 key = Statement.of("assay/findings")
                .number(FINDINGS_VERSION)
                .hash(fingerprint)
                .number(batch)
                .hash(Sha256.of(Json.bytes(job.model())))
                .sha256();
        Path known = home.folder("packed").resolve(key + ".findings.json");
        FileExecutor.Findings findings;
        if (Files.exists(known)) {
            findings = Json.MAPPER.readValue(known.toFile(), FileExecutor.Findings.class);
        } else {
            findings = examine(
                    executor,
                    schema.modelSpec(
                                    PackedFolder.without(job.model()),
                                    job.training().optimizer())
                            .withExact(job.training().exact()),
                    rows,
                    batch);
            // Samples are rows, and what is kept here holds no secret.
            if (findings.samples().isEmpty()) {
                AtomicFile.write(known, Json.bytes(findings));
            }
        }
        findings.notes().forEach(note -> Console.say("note: " + Text.harmless(note)));
        added.putAll(findings.settings());
        if (!findings.samples().isEmpty()) {
            Path samples = Files.createTempFile(home.folder("scratch"), "samples", null);
            try {
                add(FileExecutor.SAMPLES, Map.of(FileExecutor.SAMPLES_FILE, Files.write(samples, findings.samples())));
            } finally {
                Files.delete(samples);
            }
        }
    }

    /** Stores the folders that the store lacks, and names them all in the workflow's input. */
    JsonNode pack(JsonNode input, Vault vault, boolean again) throws IOException {
        Map<String, Sealed> listings = new HashMap<>();
        for (Map.Entry<String, FolderContent> folder : contents.entrySet()) {
            FolderContent content = folder.getValue();
            Path known = home.folder("packed").resolve(content.sha256() + ".files.json");
            Sealed listing = again || !Files.exists(known) ? null : Json.MAPPER.readValue(known.toFile(), Sealed.class);
            if (listing == null || !FolderListing.isWhole(listing, vault)) {
                try (ProgressBar bar = new ProgressBar()) {
                    Path copy = cache.find(content.sha256())
                            .orElseThrow(() -> new IOException(cache.root() + " was cleared meanwhile. Try again."));
                    listing = FolderListing.store(
                            content, copy, vault, bar.ofBytes("Packing the " + folder.getKey(), content.bytes()));
                }
                AtomicFile.write(known, Json.bytes(listing));
            }
            listings.put(folder.getKey(), listing);
        }
        if (!contents.isEmpty()) {
            // The child that checked the model holds it in memory.
            engines.release();
        }
        return contents.isEmpty() ? input : withFiles(input, listings::get);
    }

    private FileExecutor.Findings examine(FileExecutor executor, ModelSpec spec, Supplier<Dataset> rows, int batch) {
        Map<String, Path> folders = engines.folders().of(spec().model());
        try (ProgressBar bar = new ProgressBar()) {
            AtomicLong seen = new AtomicLong();
            // The data is read only if the executor asks for a batch.
            Function<Function<Dataset, Dataset.Split>, Iterator<Batch>> batches =
                    split -> Iterators.concat(Iterators.transform(Iterators.singletonIterator(rows), unread -> {
                        Dataset data = unread.get();
                        return Iterators.transform(BatchBuilder.inOrder(data, split.apply(data), spec, batch), next -> {
                            bar.report(
                                    "Checking",
                                    seen.addAndGet(next.rows()),
                                    (long) data.train().rows() + data.test().rows());
                            return next;
                        });
                    }));
            return located(
                    () -> executor.examine(spec, folders, batches.apply(Dataset::train), batches.apply(Dataset::test)));
        } catch (InvalidRowException e) {
            Dataset.Split split = e.heldOut() ? rows.get().test() : rows.get().train();
            throw new InvalidDataException(split.place(e.index()) + ": " + Text.harmless(e.getMessage()), e);
        }
    }

    /** Every host would get every row, also of the data that {@code --data} stands in for. */
    private Map<String, Path> withoutRows(Map<String, Path> files, @Nullable DataSources data) throws IOException {
        Map<String, Path> code = new TreeMap<>(files);
        List<Path> places = new ArrayList<>(data == null ? List.of() : data.paths());
        if (!file.spec().data().path().isEmpty()) {
            places.add(file.dataPath());
        }
        for (Path place : places.stream().filter(Files::exists).toList()) {
            for (Map.Entry<String, Path> named : files.entrySet()) {
                if (named.getValue().toRealPath().startsWith(place.toRealPath())) {
                    code.remove(named.getKey());
                }
            }
        }
        return code;
    }

    private void add(String role, Map<String, Path> files) throws IOException {
        try (ProgressBar bar = new ProgressBar()) {
            long bytes = files.values().stream()
                    .mapToLong(named -> named.toFile().length())
                    .sum();
            FolderContent content = FolderContent.of(files, bar.ofBytes("Reading the " + role, bytes));
            if (cache.find(content.sha256()).isEmpty()) {
                var unused = cache.add(content, (name, out) -> Files.copy(requireNonNull(files.get(name)), out));
            }
            contents.put(role, content);
        }
    }

    private String describe(String role) {
        FolderContent content = requireNonNull(contents.get(role));
        Set<String> names = content.files().keySet();
        return String.format(
                Locale.ROOT,
                "The model's %s has %s of %,d bytes: %s%s",
                role,
                StatusText.count(names.size(), "file"),
                content.bytes(),
                names.stream().limit(MOST_NAMED).map(Text::harmless).collect(Collectors.joining(", ")),
                names.size() > MOST_NAMED ? ", ..." : "");
    }

    private JsonNode withFiles(JsonNode input, Function<String, @Nullable Sealed> listings) {
        Map<String, PackedFolder> folders = new TreeMap<>();
        contents.forEach((role, content) ->
                folders.put(role, new PackedFolder(content.sha256(), content.bytes(), listings.apply(role))));
        ObjectNode model = input.withObjectProperty("model");
        model.setAll(Json.MAPPER.<ObjectNode>valueToTree(added));
        model.set(PackedFolder.KEY, Json.MAPPER.valueToTree(folders));
        return input;
    }

    private <T> T located(Supplier<T> step) {
        return file.located(() -> {
            try {
                return step.get();
            } catch (InvalidModelException e) {
                throw new InvalidJobException(e.place(), Text.passage(e.getMessage()));
            } catch (IllegalStateException e) {
                throw new InvalidJobException("model.executor", Text.passage(e.getMessage()));
            }
        });
    }
}

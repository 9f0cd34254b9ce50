package dev.assay.client.packing;

import dev.assay.audit.text.FileErrors;
import dev.assay.audit.text.StatusText;
import dev.assay.client.console.Console;
import dev.assay.client.console.ProgressBar;
import dev.assay.client.home.Home;
import dev.assay.compute.model.CheckedRecipe;
import dev.assay.compute.model.Engines;
import dev.assay.crypto.AtomicFile;
import dev.assay.crypto.CryptoException;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Statement;
import dev.assay.dataset.Dataset;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Manifest;
import dev.assay.dataset.ModelInputs;
import dev.assay.dataset.Packer;
import dev.assay.dataset.Schema;
import dev.assay.dataset.reading.DataSources;
import dev.assay.dataset.reading.DatasetReader;
import dev.assay.executor.Model;
import dev.assay.executor.ModelException;
import dev.assay.executor.Numerics;
import dev.assay.executor.Tensors;
import dev.assay.store.BadBlobException;
import dev.assay.store.Vault;
import dev.assay.tensor.MatchedWeights;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.JobSpec;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/** Rows in the owner's files, on their way to being packed. An unchanged dataset is neither read nor packed again. */
final class PackedData implements JobData {
    private static final int CACHE_VERSION = 3;

    private final Home home;
    private final JobSpec spec;
    private final DataSources data;
    private final Path cacheFile;
    private final @Nullable Packed cached;

    private final Schema schema;
    private final List<Integer> shardRows;
    private final Engines engines;
    private final CheckedRecipe fit;
    private @Nullable Dataset dataset;

    /** What an earlier packing left behind. It holds no secret, and can be deleted at any time. */
    private record Packed(Sealed manifest, Schema schema, List<Integer> shardRows, List<String> notes) {}

    PackedData(Home home, JobFile file, PackedModel model, DataSources data, boolean repack) throws IOException {
        this.home = home;
        this.spec = file.spec();
        this.data = data;
        Sha256 fingerprint = fingerprint(spec, data);
        this.cacheFile = home.folder("packed").resolve(fingerprint + ".json");
        this.cached = repack ? null : readCache(cacheFile);
        (cached == null ? read().notes() : cached.notes).forEach(note -> Console.say("note: " + note));
        this.schema = cached == null ? read().schema() : cached.schema;
        this.shardRows = cached == null
                ? file.located(() ->
                        Packer.shardRows(read(), spec.shards(), spec.data().partition()))
                : cached.shardRows;
        this.engines = Engines.installed(Numerics.DEFAULT);
        model.examine(schema, fingerprint, this::read);
        this.fit = file.located(() -> CheckedRecipe.of(model.spec(), schema, shardRows, engines));
    }

    @Override
    public Optional<CheckedRecipe> fit() {
        return Optional.of(fit);
    }

    @Override
    public Tensors match(Safetensors.Contents given, List<String> fresh) {
        try (Model model = engines.open(fit.recipe())) {
            MatchedWeights matched = MatchedWeights.into(model, fit.recipe().seed(), given, fresh);
            matched.notes().forEach(note -> Console.say("note: " + note));
            return matched.weights();
        } catch (ModelException e) {
            throw new InvalidJobException("model", Text.passage(e.getMessage()));
        }
    }

    @Override
    public DataChange changeFrom(ModelInputs earlier) {
        return DataChange.between(earlier, ModelInputs.of(schema));
    }

    /** Packs the data unless the store has it. */
    @Override
    public Sealed pack(Vault vault) throws IOException {
        Reservations reservations = new Reservations(home);
        if (cached != null) {
            reservations.add(cached.manifest);
            if (isWhole(cached.manifest, vault)) {
                return cached.manifest;
            }
        }
        Dataset rows = read();
        Console.say("Packing " + rows.train().rows() + " training rows into "
                + StatusText.count(spec.shards(), "encrypted shard") + ", and holding out "
                + rows.test().rows() + " ...");
        Sealed manifest;
        try (ProgressBar bar = new ProgressBar()) {
            manifest = Packer.pack(rows, spec.shards(), spec.data().partition(), vault, bar);
        }
        reservations.add(manifest);
        AtomicFile.write(cacheFile, Json.bytes(new Packed(manifest, schema, shardRows, rows.notes())));
        close();
        return manifest;
    }

    @Override
    public void close() {
        if (dataset != null) {
            dataset.close();
            dataset = null;
        }
    }

    private Dataset read() {
        if (dataset == null) {
            try (ProgressBar bar = new ProgressBar()) {
                dataset = DatasetReader.read(data, spec.data(), home.folder("scratch"), bar);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return dataset;
    }

    private static boolean isWhole(Sealed manifest, Vault vault) {
        try {
            return Manifest.open(vault, manifest)
                    .entries()
                    .allMatch(entry -> vault.has(entry.chunk().blob()));
        } catch (BadBlobException | CryptoException e) {
            return false;
        }
    }

    private static @Nullable Packed readCache(Path file) {
        try {
            return Json.MAPPER.readValue(file.toFile(), Packed.class);
        } catch (IOException e) {
            return null;
        }
    }

    private static Sha256 fingerprint(JobSpec job, DataSources sources) {
        Path data = sources.rows();
        Statement inputs = Statement.of("assay/packed")
                .number(CACHE_VERSION)
                .number(DatasetReader.VERSION)
                .number(job.shards())
                .hash(Sha256.of(Json.bytes(job.data().partition())))
                .text(Objects.toString(job.data().label(), ""))
                .hash(Sha256.of(Json.bytes(job.data().reading())));
        int revision = DatasetReader.revision(data, job.data());
        if (revision > 0) {
            inputs.number(revision);
        }
        addFiles(inputs, data, DatasetReader.files(data, job.data()));
        if (sources.validation() != null) {
            addFiles(inputs.text("validation"), sources.validation(), DatasetReader.filesOfSplit(sources.validation()));
        }
        if (sources.test() != null) {
            addFiles(inputs.text("test"), sources.test(), DatasetReader.filesOfSplit(sources.test()));
        }
        if (sources.kept() != null) {
            inputs.hash(Sha256.of(Json.bytes(sources.kept())));
        }
        return inputs.sha256();
    }

    private static void addFiles(Statement inputs, Path data, List<Path> files) {
        for (Path file : files) {
            // These are quick from the first byte, as SHA-256 is not, and the owner's own files hold no forgeries.
            Checksum first = new CRC32C();
            Checksum second = new CRC32();
            try (OutputStream summing =
                    new CheckedOutputStream(new CheckedOutputStream(OutputStream.nullOutputStream(), first), second)) {
                inputs.number(Files.copy(file, summing));
            } catch (IOException e) {
                throw new InvalidDataException("cannot read the data: " + FileErrors.describe(e), e);
            }
            // A file's name can decide its format, and its folder is an image's class.
            inputs.text(String.valueOf(file.getFileName()))
                    .text(data.toUri().relativize(file.toUri()).toString())
                    .number(first.getValue())
                    .number(second.getValue());
        }
    }
}

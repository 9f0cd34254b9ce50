package dev.assay.compute.prediction;

import dev.assay.compute.model.Predictor;
import dev.assay.crypto.Sha256;
import dev.assay.dataset.BatchBuilder;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Manifest;
import dev.assay.dataset.Schema;
import dev.assay.dataset.reading.Caption;
import dev.assay.dataset.reading.DatasetReader;
import dev.assay.dataset.reading.InputFindings;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Records;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.store.KeyedBlob;
import dev.assay.store.Vault;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.inference.Computation;
import dev.assay.workflow.inference.Part;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.ReadingOptions;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Encodes raw input as a model takes it, and stores it in encrypted parts. It holds one part in memory. */
public final class RequestPacker {
    // A request has one run, so all of its parts' tasks have to fit in one history.
    private static final int MOST_PARTS = 128;
    // The number of rows is not known ahead, so parts double in size after so many.
    private static final int PARTS_OF_ONE_SIZE = 32;
    private static final long PART_BYTES = 4 << 20;
    private static final long LARGEST_PART_BYTES = 256 << 20;
    private static final int PART_ROWS = 8_192;
    private static final int PART_FILES = 8;
    private static final int MOST_BATCH_ROWS = 256;
    private static final long MOST_CELLS = 30_000_000;

    private final Vault vault;
    private final Path data;
    private final Computation computation;
    private final int firstPartRows;
    private final List<PackedRequest.Entry> parts = new ArrayList<>();
    private final List<Tensor> inputs = new ArrayList<>();
    private final List<Caption> captions = new ArrayList<>();
    private long rows;
    private long longestRow;

    /** A finished job's model. */
    public record Trained(JobSpec job, Weights weights, Sealed dataset) {}

    /**
     * What to run it on.
     *
     * @param files whether the model's own function is to make a file of each row
     * @param partRows missing where the size of a row is to decide
     */
    public record Input(
            Path data,
            ReadingOptions options,
            boolean files,
            @Nullable Integer partRows) {}

    private RequestPacker(Vault vault, Input input, Computation computation) {
        this.vault = vault;
        this.data = input.data;
        this.computation = computation;
        int fitting =
                computation.files() ? PART_FILES : (int) Math.max(1, Math.min(PART_ROWS, PART_BYTES / rowBytes()));
        int wholeBatches = Math.max(1, fitting / computation.batchRows()) * computation.batchRows();
        this.firstPartRows = Objects.requireNonNullElse(input.partRows, Math.min(fitting, wholeBatches));
    }

    /**
     * Returns what a request names as {@code packed}.
     *
     * @throws InvalidDataException if the input cannot be read, does not fit the model, or is too large
     */
    public static Sealed pack(Vault vault, Trained model, Input input) {
        return pack(vault, model, input, findings -> {});
    }

    /** The same, with a look at what is unusual in the input. It may refuse, and then no request is stored. */
    public static Sealed pack(Vault vault, Trained model, Input input, Consumer<InputFindings> review) {
        Schema schema = Manifest.open(vault, model.dataset).schema();
        JobSpec job = model.job;
        // A language model has no scores. It writes a text for each row.
        boolean writes = input.files || schema.records() == Records.UNLABELLED;
        // Predicting keeps no activations, so it has room for several times the rows that training has.
        int batchRows =
                writes ? 1 : (int) Math.min(MOST_BATCH_ROWS, 4L * job.training().batchSize());
        ModelSpec spec = schema.modelSpec(job.model(), job.training().optimizer())
                .withExact(job.training().exact());
        RequestPacker packer =
                new RequestPacker(vault, input, new Computation(job.executor(), spec, batchRows, writes));
        review.accept(DatasetReader.readInputs(input.data, schema, input.options, packer::add));
        packer.flush();
        if (packer.parts.isEmpty()) {
            throw packer.refuse("it has no rows. Give it at least one.");
        }
        Computation computation = new Computation(
                job.executor(),
                spec,
                Math.min(batchRows, packer.parts.get(0).part().rows()),
                writes);
        KeyedBlob classNames = writes ? vault.put(Json.bytes(schema.classes())) : null;
        return vault.storeRecord(new PackedRequest(
                PackedRequest.VERSION,
                computation,
                model.weights,
                model.dataset,
                classNames,
                packer.parts,
                writes && !input.files));
    }

    private void add(Tensor row, Caption caption) {
        if (parts.size() == MOST_PARTS || (rows + 1) * ScoreTable.cellsPerRow(computation) > MOST_CELLS) {
            throw refuse("it has more than the " + rows
                    + " rows that this request can take. Split it, and ask for each piece.");
        }
        inputs.add(row);
        longestRow = Math.max(longestRow, row.data().remaining());
        captions.add(caption);
        rows++;
        if (captions.size() >= (long) firstPartRows << (parts.size() / PARTS_OF_ONE_SIZE)
                || (captions.size() + 1) * rowBytes() > LARGEST_PART_BYTES) {
            flush();
        }
    }

    private void flush() {
        if (captions.isEmpty()) {
            return;
        }
        Part part = new Part(parts.size(), rows - captions.size(), captions.size());
        byte[] plaintext = Safetensors.encode(new Tensors(Map.of(Predictor.INPUTS, joined())));
        parts.add(new PackedRequest.Entry(
                part, vault.put(plaintext), Sha256.of(plaintext), vault.put(Json.bytes(captions))));
        inputs.clear();
        captions.clear();
    }

    private Tensor joined() {
        if (computation.model().records() != null) {
            return Records.pack(
                    inputs.stream().flatMap(row -> Records.unpack(row).stream()).toList());
        }
        ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(computation.inputBytes(inputs.size())));
        inputs.forEach(row -> bytes.put(row.data()));
        return new Tensor(
                Predictor.inputType(computation),
                BatchBuilder.shape(inputs.size(), computation.model().inputShape()),
                bytes.flip());
    }

    private long rowBytes() {
        return Math.max(longestRow, Math.max(computation.inputBytes(1), computation.outputBytes(1)));
    }

    private InvalidDataException refuse(String problem) {
        return new InvalidDataException(Text.harmless(data.toString()) + ": " + problem);
    }
}

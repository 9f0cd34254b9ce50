package dev.assay.compute.model;

import static java.util.Objects.requireNonNull;

import dev.assay.compute.Interrupts;
import dev.assay.crypto.Statement;
import dev.assay.dataset.BatchBuilder;
import dev.assay.executor.DataType;
import dev.assay.executor.Model;
import dev.assay.executor.ModelException;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.store.KeyedBlob;
import dev.assay.store.Vault;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.inference.Computation;
import dev.assay.workflow.inference.Part;
import dev.assay.workflow.message.Json;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.Function;

/** Computes the batches of one part. Hosts, referee and calibration all come through here, so that they compute alike. */
public final class Predictor {
    public static final String INPUTS = "inputs";

    private final Computation computation;
    private final Tensors weights;
    private final List<String> classNames;
    private final Tensor inputs;
    private final long firstRow;
    private final long seed;

    Predictor(
            Computation computation,
            Tensors weights,
            List<String> classNames,
            Tensor inputs,
            long firstRow,
            long seed) {
        this.computation = computation;
        this.weights = weights;
        this.classNames = classNames;
        this.inputs = inputs;
        this.firstRow = firstRow;
        this.seed = seed;
    }

    /** Fetches what the grant names. The weights come through a function, so that the caller can keep them. */
    public static Predictor fetch(
            Vault vault,
            Function<KeyedBlob, Tensors> weights,
            Grant grant,
            Computation computation,
            Part part,
            long seed) {
        List<String> classNames = computation.files()
                ? List.of(Json.parse(vault.get(grant.starts().get(1)), String[].class))
                : List.of();
        Tensor inputs = Safetensors.decode(
                        vault.get(requireNonNull(grant.chunks().get(0))))
                .get(INPUTS);
        return new Predictor(
                computation, weights.apply(grant.starts().get(0)), classNames, inputs, part.firstRow(), seed);
    }

    public static DataType inputType(Computation computation) {
        return computation.model().tokens() > 0 || computation.model().records() != null ? DataType.I64 : DataType.F32;
    }

    /** The part's result, as it is hashed and stored. The listener hears the share that is done after each batch. */
    public byte[] run(Model model, DoubleConsumer progress) {
        List<byte[]> pieces = new ArrayList<>();
        for (int batch = 0; batch < batches(); batch++) {
            pieces.add(piece(model, batch));
            progress.accept((batch + 1.0) / batches());
        }
        return ResultPieces.encode(pieces);
    }

    public int batches() {
        return computation.batches(inputs.shape().get(0));
    }

    public byte[] piece(Model model, int batch) {
        Interrupts.throwIfInterrupted();
        int from = batch * computation.batchRows();
        int rows = Math.min(computation.batchRows(), inputs.shape().get(0) - from);
        int rowBytes = inputs.data().remaining() / inputs.shape().get(0);
        ByteBuffer padded = ByteBuffer.allocate(Math.multiplyExact(rowBytes, computation.batchRows()));
        padded.put(inputs.data().slice(from * rowBytes, rows * rowBytes));
        Tensor given = new Tensor(
                inputs.type(),
                BatchBuilder.shape(
                        computation.batchRows(),
                        inputs.shape().subList(1, inputs.shape().size())),
                padded.clear());
        return computation.files() ? file(model, given, firstRow + from) : scores(model, given, rows);
    }

    private byte[] scores(Model model, Tensor given, int rows) {
        Tensor outputs = model.predict(weights, given);
        if (outputs.type() != DataType.F32
                || outputs.data().remaining() != computation.outputBytes(computation.batchRows())) {
            throw new ModelException(
                    "its output for " + given + " is " + outputs + ", and not a real number for each class and label");
        }
        // Processors differ in the bits of a NaN, which no calibration would show.
        ByteBuffer scores =
                ByteBuffer.allocate((int) computation.outputBytes(rows)).order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer computed = outputs.data();
        while (scores.hasRemaining()) {
            scores.putInt(Float.floatToIntBits(computed.getFloat()));
        }
        return scores.array();
    }

    /** A row's seed depends on its place in the whole input, so it is the same however that is split. */
    private byte[] file(Model model, Tensor row, long index) {
        byte[] file = model.generate(
                weights,
                row,
                Statement.of("assay/row-seed/1")
                        .number(seed)
                        .number(index)
                        .sha256()
                        .toSeed(),
                classNames);
        if (file.length > Computation.LARGEST_FILE_BYTES) {
            throw new ModelException("its file for row " + (index + 1) + " has " + file.length
                    + " bytes, over the limit of " + Computation.LARGEST_FILE_BYTES);
        }
        return file;
    }
}

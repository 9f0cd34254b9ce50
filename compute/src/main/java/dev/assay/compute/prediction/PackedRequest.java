package dev.assay.compute.prediction;

import com.google.common.collect.Lists;
import dev.assay.compute.model.Grant;
import dev.assay.compute.model.ResultPieces;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Statement;
import dev.assay.dataset.Manifest;
import dev.assay.dataset.reading.Caption;
import dev.assay.store.KeyedBlob;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.inference.Computation;
import dev.assay.workflow.inference.Part;
import dev.assay.workflow.inference.PartResult;
import dev.assay.workflow.message.Json;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A model with its encoded input. It holds keys, so it is sealed to the owner.
 *
 * @param dataset the manifest of the job's data, which has the classes and the encoding
 * @param classNames what the model's own function is told of the classes; missing where it gives scores
 * @param texts whether what that function makes goes into one table, and not into files
 */
public record PackedRequest(
        int version,
        Computation computation,
        Weights weights,
        Sealed dataset,
        @Nullable KeyedBlob classNames,
        List<Entry> parts,
        boolean texts) {
    static final int VERSION = 1;

    /**
     * One part.
     *
     * @param sha256 of the inputs' plaintext
     * @param captions a JSON list of each row's {@link Caption}, which no host is given
     */
    record Entry(Part part, KeyedBlob inputs, Sha256 sha256, KeyedBlob captions) {}

    public static PackedRequest open(Vault vault, Sealed sealed) {
        PackedRequest packed = vault.loadRecord(sealed, PackedRequest.class);
        if (packed.version != VERSION) {
            throw new IllegalArgumentException("it is not a request in format " + VERSION);
        }
        return packed;
    }

    Sha256 hash(String nonce, long seed) {
        Statement request = Statement.of("assay/request/1")
                .text(nonce)
                .hash(Sha256.of(Json.bytes(computation)))
                .hash(weights.sha256())
                .number(seed)
                .number(parts.size());
        parts.forEach(entry -> request.hash(entry.sha256));
        return request.sha256();
    }

    public Grant grant(int part, Vault owner) {
        Entry entry = parts.get(part);
        return Grant.ofPart(
                        entry.part.rows(),
                        entry.inputs,
                        Stream.concat(
                                        Stream.of(owner.unlock(weights.sealed(), Purpose.WEIGHTS)),
                                        Stream.ofNullable(classNames))
                                .toList())
                .withFilesOf(computation.model().definition(), owner);
    }

    /** The pieces of a part's result, or nothing if what was uploaded has not their layout. */
    Optional<List<byte[]>> pieces(Vault owner, int part, PartResult result) {
        return ResultPieces.decode(
                owner.open(result.upload(), PartResult.PURPOSE),
                computation,
                parts.get(part).part());
    }

    /** Joins the parts' results, which have passed their checks.  */
    public OutputBuilder join(Vault vault, List<PartResult> results) {
        OutputBuilder output = texts
                ? new WrittenTexts()
                : computation.files()
                        ? new FileArchive()
                        : new ScoreTable(Manifest.open(vault, dataset).schema(), computation);
        for (int part = 0; part < results.size(); part++) {
            List<Caption> captions =
                    List.of(Json.parse(vault.get(parts.get(part).captions()), Caption[].class));
            Iterator<byte[]> pieces =
                    pieces(vault, part, results.get(part)).orElseThrow().iterator();
            Lists.partition(captions, computation.batchRows()).forEach(batch -> output.add(pieces.next(), batch));
        }
        return output;
    }
}

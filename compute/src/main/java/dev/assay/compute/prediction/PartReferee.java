package dev.assay.compute.prediction;

import dev.assay.compute.model.Calibrator;
import dev.assay.compute.model.Engines;
import dev.assay.compute.model.Predictor;
import dev.assay.crypto.Sha256;
import dev.assay.executor.Model;
import dev.assay.store.StoreUnavailableException;
import dev.assay.store.Vault;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.inference.Computation;
import dev.assay.workflow.inference.PartResult;
import dev.assay.workflow.inference.PartWork;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Computes on the coordinator what hosts were asked to, so that their results can be held against it. */
public final class PartReferee {
    private final Vault vault;
    private final Engines engines;
    private final Calibrator calibrator;
    private final SecureRandom draws = new SecureRandom();

    public PartReferee(Vault vault, Engines engines, Calibrator calibrator) {
        this.vault = vault;
        this.engines = engines;
        this.calibrator = calibrator;
    }

    /** Whether the upload is there, and has the hash that its host signed. */
    public boolean isAsSigned(PartResult result) {
        try {
            return Sha256.of(vault.open(result.upload(), PartResult.PURPOSE)).equals(result.sha256());
        } catch (StoreUnavailableException e) {
            throw e;
        } catch (RuntimeException e) {
            // However a host's blob fails, another try would fail alike, and the part would wait for ever.
            return false;
        }
    }

    /** Whether the result has the part's layout, and is right in one batch that is drawn at random. */
    public boolean spotCheck(PartWork work, PartResult result) {
        PackedRequest packed = PackedRequest.open(vault, work.packed());
        return packed.pieces(vault, work.part(), result)
                .filter(claimed -> compute(packed, work, (predictor, model) -> {
                    int batch = draws.nextInt(predictor.batches());
                    return Arrays.equals(claimed.get(batch), predictor.piece(model, batch));
                }))
                .isPresent();
    }

    public PartResult recompute(PartWork work) {
        byte[] result = compute(
                PackedRequest.open(vault, work.packed()), work, (predictor, model) -> predictor.run(model, done -> {}));
        return new PartResult(Sha256.of(result), vault.seal(result, PartResult.PURPOSE));
    }

    /** The first pass shows what differs from one build to the next, and the second what a model keeps from its calls. */
    public boolean repeats(PartWork work, Sha256 ruling) {
        return compute(
                PackedRequest.open(vault, work.packed()),
                work,
                (predictor, model) -> IntStream.range(0, 2)
                        .allMatch(pass ->
                                Sha256.of(predictor.run(model, done -> {})).equals(ruling)));
    }

    /** With another profile than the request's, this coordinator would convict honest hosts. */
    private <T> T compute(PackedRequest packed, PartWork work, BiFunction<Predictor, Model, T> task) {
        Computation computation = packed.computation();
        if (!calibrator.canRun(computation, work.profile())) {
            throw new IllegalStateException("its numeric profile has changed since the request began. Ask again.");
        }
        Predictor predictor = Predictor.fetch(
                vault,
                keyed -> Safetensors.decode(vault.get(keyed)),
                packed.grant(work.part(), vault),
                computation,
                packed.parts().get(work.part()).part(),
                work.seed());
        try (Model model = engines.open(computation)) {
            return task.apply(predictor, model);
        }
    }
}

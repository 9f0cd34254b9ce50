package dev.assay.workflow.inference;

import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Sha256;
import dev.assay.workflow.chain.ChainTerms;
import dev.assay.workflow.chain.Chequebook;
import dev.assay.workflow.ledger.Price;
import dev.assay.workflow.spec.RequestSpec;
import dev.assay.workflow.work.Calibration;
import java.time.Duration;
import java.util.List;

/**
 * A request made ready.
 *
 * @param hash over the nonce, the model, the input and the seed
 * @param flopsPerRow of one forward pass, as the owner counted them
 * @param calibration the coordinator's own, whose step is one batch
 */
public record RequestPlan(
        PublicIdentity owner,
        Sha256 hash,
        Computation computation,
        List<Part> parts,
        long modelBytes,
        long flopsPerRow,
        Calibration calibration) {
    private static final double FLOOR_SECONDS = 15;
    // A calibration is a few batches on an idle machine; real work shares that machine with others.
    private static final double SLACK = 20;
    private static final double SLOW_LINK_BYTES_PER_SECOND = 4e6;

    public long rows() {
        return parts.stream().mapToLong(Part::rows).sum();
    }

    /** What a reward comes to for each TFLOP, so that hosts can weigh it against training. */
    public double creditsPerTflop(long reward, int agree) {
        return (double) reward * 1e12 / ((double) agree * (double) rows() * (double) Math.max(1, flopsPerRow));
    }

    /** Allows for starting an engine, and for a machine far slower than the coordinator. */
    public Duration calibrationDeadline() {
        return Duration.ofSeconds(120 + (long) (1_000 * calibration.secondsPerStep()));
    }

    /** By the coordinator's pace alone, so that no host can lengthen it. */
    public Duration deadline(Part part, long ceilingMillis) {
        double bytes =
                (double) (modelBytes + computation.inputBytes(part.rows()) + computation.outputBytes(part.rows()));
        double seconds = FLOOR_SECONDS
                + SLACK * computation.batches(part.rows()) * calibration.secondsPerStep()
                + bytes / SLOW_LINK_BYTES_PER_SECOND;
        return Duration.ofMillis((long) Math.min((double) ceilingMillis, 1_000 * seconds));
    }

    /** A request has no rounds, so its only cheques come at its end. */
    public ChainTerms terms(Chequebook book, RequestSpec request) {
        Price price = new Price(creditsPerTflop(request.reward(), request.agree()), Math.max(1, flopsPerRow));
        return new ChainTerms(book.job(), book.stake(), price, List.of(), 1, request.deposit());
    }
}

package dev.assay.workflow.verification;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Sha256;
import dev.assay.crypto.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state that training has reached at a segment boundary.
 *
 * @param weights the hash of the parameters and buffers
 * @param optimizer the hash of the optimizer's state
 * @param norm the length of the update that the segment before this boundary made; 0 at boundary 0
 * @param sketches the hash of the sketches at both ends of that segment, in a replay that was given their seed
 */
public record Boundary(
        int index,
        Sha256 weights,
        Sha256 optimizer,
        double norm,
        @Nullable Sha256 sketches) {
    /** The hash of a safetensors file without tensors, which is the optimizer's state at the start of a round. */
    private static final Sha256 NO_STATE = Sha256.of("\10\0\0\0\0\0\0\0{}      ".getBytes(UTF_8));

    public Boundary {
        requireNonNull(weights, "weights");
        requireNonNull(optimizer, "optimizer");
    }

    public Boundary(int index, Sha256 weights, Sha256 optimizer, double norm) {
        this(index, weights, optimizer, norm, null);
    }

    public Boundary withSketches(@Nullable Sha256 hash) {
        return new Boundary(index, weights, optimizer, norm, hash);
    }

    /** Whether a replay reached what this claims. A commitment is made before any sketch, so it claims none. */
    public boolean isBorneOutBy(Boundary reached) {
        return equals(sketches == null ? reached.withSketches(null) : reached);
    }

    /** Whatever else they say, and whatever their numbers are. */
    public boolean isSameState(Boundary other) {
        return weights.equals(other.weights) && optimizer.equals(other.optimizer);
    }

    /** Boundary 0 of a round that starts from these weights. */
    public static Boundary start(Sha256 weights) {
        return new Boundary(0, weights, NO_STATE, 0);
    }

    static Statement addAll(Statement statement, List<Boundary> boundaries) {
        statement.number(boundaries.size());
        for (Boundary boundary : boundaries) {
            statement
                    .number(boundary.index)
                    .hash(boundary.weights)
                    .hash(boundary.optimizer)
                    .decimal(boundary.norm);
            if (boundary.sketches != null) {
                statement.hash(boundary.sketches);
            }
        }
        return statement;
    }
}

package dev.assay.workflow.verification;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Sha256;
import dev.assay.crypto.Statement;
import java.util.List;

/**
 * The state that training has reached at a segment boundary.
 *
 * @param weights the hash of the parameters and buffers
 * @param optimizer the hash of the optimizer's state
 * @param norm the length of the update that the segment before this boundary made; 0 at boundary 0
 */
public record Boundary(int index, Sha256 weights, Sha256 optimizer, double norm) {
    /** The hash of a safetensors file without tensors, which is the optimizer's state at the start of a round. */
    private static final Sha256 NO_STATE = Sha256.of("\10\0\0\0\0\0\0\0{}      ".getBytes(UTF_8));

    public Boundary {
        requireNonNull(weights, "weights");
        requireNonNull(optimizer, "optimizer");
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
        }
        return statement;
    }
}

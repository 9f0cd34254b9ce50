package dev.assay.workflow.inference;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.blob.Sealed;
import org.jspecify.annotations.Nullable;

/**
 * A filled request's output.
 *
 * @param output sealed to the owner for {@link PartResult#PURPOSE}
 * @param files whether it is a zip archive with a file for each input, and not a CSV table
 * @param accuracy over the rows that came with a class
 * @param cid of the plain copy, if one was published
 */
public record Delivery(
        Sealed output,
        Sha256 sha256,
        boolean files,
        @Nullable Double accuracy,
        @Nullable String cid) {}

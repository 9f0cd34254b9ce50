package dev.assay.compute.prediction;

import dev.assay.dataset.reading.Caption;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds a request's output from its rows' results, which come in input order. */
public interface OutputBuilder {
    /** Adds a batch: its piece of the result, and the captions of its rows. */
    void add(byte[] piece, List<Caption> captions);

    byte[] finish();

    /** Over the rows that came with a class, if any did. */
    @Nullable
    Double accuracy();
}

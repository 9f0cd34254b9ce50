package dev.assay.dataset.reading;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.dataset.Schema;
import dev.assay.workflow.spec.ReadingOptions;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;

/**
 * Cuts a sequence of tokens into rows for predicting the next one. A row stores one token more than its context, and no
 * token is in two rows, so nothing that is held out is trained on.
 */
final class Windows {
    private final Reading reading;
    private final Place place;
    private final int context;
    private final ByteBuffer window;
    private final BitSet seen = new BitSet();
    private long tokens;

    Windows(Reading reading, int context, Place place) {
        this.reading = reading;
        this.place = place;
        this.context = context;
        this.window = RowFile.buffer((context + 1) * Integer.BYTES);
    }

    static int context(Reading reading) {
        return Objects.requireNonNullElse(reading.options().context(), ReadingOptions.DEFAULT_CONTEXT);
    }

    void add(int token) {
        tokens++;
        seen.set(token);
        if (!window.putInt(token).hasRemaining()) {
            Limits.requireRowsFit(reading.rows().rows() + 1L, place);
            reading.append(window.flip(), 0);
            window.clear();
        }
    }

    /** Ends one sequence. What does not fill a row is left out. */
    void end() {
        window.clear();
        if (reading.rows().rows() < Limits.FEWEST_ROWS) {
            throw place.refuse(
                    "too few rows: its " + tokens + " tokens fill "
                            + reading.rows().rows() + " with a context of " + context + ", and training needs at least "
                            + Limits.FEWEST_ROWS,
                    "Use more data, or a smaller data.context.");
        }
    }

    /** Every token so far, in ascending order. */
    int[] distinct() {
        return seen.stream().toArray();
    }

    /** The ids give a stored token's index in the vocabulary. */
    StoredDataset dataset(List<String> vocabulary, IntUnaryOperator ids, HoldOut holdOut, JsonNode encoding) {
        if (seen.cardinality() < 2) {
            throw place.refuse("it repeats a single token, so there is nothing to learn", "Check data.path.");
        }
        List<Integer> shape = List.of(context);
        Schema schema = new Schema(shape, Schema.Storage.TOKEN, vocabulary.size(), shape, vocabulary, encoding);
        return StoredDataset.of(reading, schema, holdOut, List.of("next token"), (stored, packed) -> {
            for (int shift = 0; shift < 2; shift++) {
                for (int i = 0; i < context; i++) {
                    packed.putInt(ids.applyAsInt(stored.getInt((i + shift) * Integer.BYTES)));
                }
            }
        });
    }
}

package dev.assay.dataset.rows;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.dataset.Fault;
import dev.assay.dataset.Schema;
import dev.assay.dataset.Schema.Storage;
import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.files.Place;
import dev.assay.workflow.spec.ReadingOptions;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a sequence of tokens into rows for predicting the next one. A row stores one token more than its context, and no
 * token is in two rows, so nothing that is held out is trained on.
 */
public final class Windows {
    private final RowCollector rows;
    private final Place place;
    private final int context;
    private final ByteBuffer window;
    private final BitSet seen = new BitSet();
    private long tokens;

    public Windows(RowCollector rows, @Nullable Integer context, Place place) {
        this.rows = rows;
        this.place = place;
        this.context = requireNonNullElse(context, ReadingOptions.DEFAULT_CONTEXT);
        this.window = RowFile.buffer((this.context + 1) * Integer.BYTES);
    }

    public void add(int token) {
        tokens++;
        seen.set(token);
        if (!window.putInt(token).hasRemaining()) {
            DataLimits.requireRowsFit(rows.count() + 1L, place);
            rows.append(window.flip(), 0);
            window.clear();
        }
    }

    /** Ends one sequence. What does not fill a row is left out. */
    public void end() {
        window.clear();
        if (rows.count() < DataLimits.FEWEST_ROWS) {
            throw place.refuse(
                    Fault.TOO_FEW_ROWS,
                    "too few rows: its " + tokens + " tokens fill " + rows.count() + " with a context of " + context
                            + ", and training needs at least " + DataLimits.FEWEST_ROWS,
                    "Use more data, or a smaller data.context.");
        }
    }

    /** Every token so far, in ascending order. */
    public int[] distinct() {
        return seen.stream().toArray();
    }

    /** The ids give a stored token's index in the vocabulary. */
    public ParsedRows finish(List<String> vocabulary, IntUnaryOperator ids, JsonNode encoding) {
        if (seen.cardinality() < 2) {
            throw place.refuse("it repeats a single token, so there is nothing to learn", "Check data.path.");
        }
        List<Integer> shape = List.of(context);
        Schema schema = new Schema(shape, Storage.TOKEN, vocabulary.size(), shape, vocabulary, encoding);
        return rows.finish(schema, place, List.of(), List.of(), ids);
    }
}

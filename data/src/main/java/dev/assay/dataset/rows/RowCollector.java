package dev.assay.dataset.rows;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.Fault;
import dev.assay.dataset.RowProgress;
import dev.assay.dataset.Schema;
import dev.assay.dataset.Schema.Storage;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Place;
import dev.assay.workflow.spec.ReadingOptions.Task;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a dataset's rows and notes while a format reads them. */
public final class RowCollector {
    /** The owner scores the held-out rows every round, and a model of records takes long over each. */
    private static final int MOST_HELD_OUT_RECORDS = 1000;

    private final Source source;
    private final RowFile file;
    private final RowProgress progress;
    private final boolean partial;
    private final List<String> notes = new ArrayList<>();
    private @Nullable StoredRecords records;
    private int firstTestRow = Integer.MAX_VALUE;
    private boolean draws = true;

    public RowCollector(Source source, RowFile file, RowProgress progress, boolean partial) {
        this.source = source;
        this.file = file;
        this.progress = progress;
        this.partial = partial;
    }

    public Source source() {
        return source;
    }

    public RowProgress progress() {
        return progress;
    }

    /** Whether these are one site's rows: they may all be of one class, and what describes them leaves the machine. */
    public boolean isPartial() {
        return partial;
    }

    public int count() {
        return records == null ? file.rows() : records.count();
    }

    /** Stores a row as {@link ParsedRows} lays it out, as one of about so many, or of an unknown number if that is 0. */
    public void append(ByteBuffer row, long total) {
        file.append(row);
        progress.report("Reading", file.rows(), total);
    }

    /** Where a format puts records, in place of {@link #append}. */
    public StoredRecords records() {
        if (records == null) {
            records = new StoredRecords(file);
        }
        return records;
    }

    /** The rows from here on are the dataset's own test split. */
    public void startTestSplit() {
        firstTestRow = count();
    }

    /** For a job whose held-out rows lie elsewhere. */
    public void drawNoHeldOutRows() {
        draws = false;
    }

    public void note(String note) {
        notes.add(note);
    }

    /** Tells which options were set in vain, given the keys that this kind of data takes, with spaces between. */
    public void noteIgnored(String kind, String keys) {
        List<String> taken = List.of(("task " + keys).split(" "));
        Stream.concat(Stream.ofNullable(source.label() == null ? null : "label"), source.options().keysSet().stream())
                .filter(key -> !taken.contains(key))
                .forEach(key -> note("Ignored data." + key + ", which is not for " + kind + "."));
    }

    public void noteUntrained(List<String> classes) {
        if (!classes.isEmpty()) {
            note("These classes have no training rows: " + Excerpt.of(classes) + ".");
        }
    }

    public void requireClassification(Place place, String kind) {
        if (source.options().task() == Task.REGRESSION) {
            throw place.refuse(
                    "the labels of " + kind + " are classes, so it cannot be used for regression",
                    "Remove data.task, or save the data as a table or as NumPy arrays.");
        }
    }

    /** For sequences, which sites cannot pool. */
    public void requireWhole() {
        if (partial) {
            throw source.place().refuse(Fault.SEQUENCES, "Use one of those.");
        }
    }

    /** For rows that have no columns. */
    public ParsedRows finish(Schema schema, Place labels) {
        return finish(schema, labels, List.of(), List.of(), null);
    }

    public ParsedRows finishTable(
            ObjectNode encoding, Target target, List<ParsedRows.Variable> variables, List<ColumnSummary> columns) {
        Schema schema = new Schema(List.of(variables.size()), Storage.FLOAT, target.classes(), encoding);
        return finish(schema, target.place(), variables, columns, null);
    }

    /** The target is null where the records have no labels. */
    public ParsedRows finishRecords(ObjectNode encoding, @Nullable Target target, List<ColumnSummary> fields) {
        records().appendRows(target);
        List<Integer> shape = List.of(records().meanBytes(row -> true));
        Schema schema = new Schema(shape, Storage.RECORD, target == null ? List.of() : target.classes(), encoding);
        return finish(schema, target == null ? source.place() : target.place(), List.of(), fields, null);
    }

    ParsedRows finish(
            Schema schema,
            Place labels,
            List<ParsedRows.Variable> variables,
            List<ColumnSummary> columns,
            @Nullable IntUnaryOperator windowIds) {
        int ownTestRows = Math.max(0, count() - firstTestRow);
        int strata = schema.labelShape().isEmpty() ? schema.classes().size() : 0;
        BitSet held = new BitSet();
        held.set(count() - ownTestRows, count());
        if (ownTestRows == 0 && draws) {
            int most = records == null ? Integer.MAX_VALUE : MOST_HELD_OUT_RECORDS;
            held = HoldOut.draw(strata > 0 ? file.labels() : new int[count()], most, labels);
            String share = held.cardinality() < most ? "about 20%" : "about the same share";
            note("Held out " + held.cardinality() + " of " + count() + " rows for testing"
                    + (strata > 1 ? ", " + share + " of each class." : "."));
        }
        return new ParsedRows(
                file, schema, variables, columns, windowIds, records, held, ownTestRows, labels, List.copyOf(notes));
    }
}

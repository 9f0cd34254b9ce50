package dev.assay.dataset.records;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.Fault;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.rows.Labels;
import dev.assay.dataset.rows.ParsedRows;
import dev.assay.dataset.rows.RowCollector;
import dev.assay.dataset.rows.Source;
import dev.assay.dataset.rows.SplitFiles;
import dev.assay.dataset.rows.StoredRecords;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the records to train on, in one pass over their files. */
final class TrainingRecords {
    private final Source source;
    private final RowCollector collector;
    private final ObjectNode encoding;
    private final FieldChoice choice;
    private final @Nullable LabelField labelField;
    private final Labels labels;
    private final FieldCounts fields = new FieldCounts();
    private final LeftOut unlabelled = new LeftOut();
    private final LeftOut empty = new LeftOut();

    /** The rows that are left out for one reason. */
    private static final class LeftOut {
        private long rows;
        private String first = "";

        void add(Place place) {
            first = rows++ == 0 ? place.words() : first;
        }

        Optional<String> note(String reason) {
            return rows == 0
                    ? Optional.empty()
                    : Optional.of("Left out " + rows + (rows == 1 ? " row " : " rows ") + reason + "; the first is in "
                            + first + ".");
        }
    }

    TrainingRecords(Source source, RowCollector collector) {
        this.source = source;
        this.collector = collector;
        encoding = Encoding.startRecords(source.label(), source.options());
        choice = FieldChoice.of(encoding);
        labelField = source.label() == null ? null : new LabelField(encoding);
        labels = new Labels(source.place(), source.place()::line, collector);
    }

    ParsedRows read(SplitFiles files) {
        Place place = source.place();
        String label = source.label();
        if (label == null && source.options().task() != null) {
            throw place.refuse(
                    "data.task is set, but the records have no label", "Set data.label, or remove data.task.");
        }
        if (label != null && choice.dropped().contains(label)) {
            throw place.refuse(
                    "the label " + Excerpt.of(label) + " is in data.drop",
                    "Take it out: the label is never among a record's fields.");
        }
        files.train().forEach(this::read);
        requireUsable(place);
        collector.startTestSplit();
        files.heldOut().forEach(this::read);
        unlabelled
                .note("without a label")
                .map(note -> note + " If a spelling such as NA is a class, set data.missing.")
                .ifPresent(collector::note);
        empty.note("with no field to learn from").ifPresent(collector::note);
        if (label == null) {
            collector.note(
                    "The records have no label, so the model makes its own targets. To predict a field, set data.label.");
        }
        return collector.finishRecords(encoding, label == null ? null : labels.target(true), fields.summaries(choice));
    }

    private void read(Path path) {
        RecordFile file = RecordFile.of(path, source.options(), choice, collector::note);
        LongFunction<Place> places = file::place;
        StoredRecords stored = collector.records();
        stored.startFile(places);
        Place whole = source.place();
        file.forEach((row, number) -> {
            Supplier<Place> place = () -> file.place(number);
            fields.add(row, place);
            String label = labelField == null ? "" : labelField.of(row, place);
            ObjectNode kept = choice.record(row);
            if (label == null || kept.isEmpty()) {
                (label == null ? unlabelled : empty).add(place.get());
                return;
            }
            if (labelField != null) {
                labels.add(label, number, places);
            }
            stored.add(RecordJson.encode(kept, place), label, number);
            DataLimits.requireRowsFit(stored.count(), whole);
            collector.progress().report("Reading", stored.count(), 0);
        });
    }

    private void requireUsable(Place place) {
        fields.require(Stream.ofNullable(choice.label()).toList(), "data.label", place);
        fields.require(choice.only(), "data.columns", place);
        fields.require(choice.dropped(), "data.drop", place);
        long rows = collector.count() + empty.rows + unlabelled.rows;
        if (unlabelled.rows * 2 > rows) {
            throw place.refuse(
                    Fault.MISSING_LABEL,
                    "the label is missing in " + unlabelled.rows + " of " + rows + " rows",
                    "Set data.label to another field, or check data.missing.");
        }
        if (collector.count() == 0 && empty.rows > 0) {
            throw place.refuse(
                    Fault.NO_FEATURES,
                    "no field is left to learn from",
                    "Check data.label, data.columns and data.drop.");
        }
        DataLimits.requireEnoughRows(collector.count(), place);
    }
}

package dev.assay.dataset.records;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.Schema;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.rows.DataFormat;
import dev.assay.dataset.rows.ParsedRows;
import dev.assay.dataset.rows.RowCollector;
import dev.assay.dataset.rows.Source;
import dev.assay.dataset.rows.SplitFiles;
import dev.assay.dataset.table.TextCells;
import dev.assay.executor.Records;
import dev.assay.workflow.spec.ReadingOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** Records: JSON and Parquet, and tables where the job says so. */
public final class RecordFormat implements DataFormat {

    static boolean isNamed(Path file) {
        return JsonFile.isNamed(file) || ParquetFile.isNamed(file);
    }

    @Override
    public boolean claims(Source source) {
        if (source.model() != null || source.options().format() == ReadingOptions.Format.TEXT) {
            return false;
        }
        return source.isFolder() ? SplitFiles.areIn(source, RecordFormat::isNamed) : isNamed(source.path());
    }

    @Override
    public List<Path> files(Source source) {
        return splits(source).all();
    }

    @Override
    public ParsedRows read(Source source, RowCollector rows) {
        SplitFiles files = splits(source);
        files.notes().forEach(rows::note);
        boolean tables = !files.all().stream().allMatch(RecordFormat::isNamed);
        rows.noteIgnored(
                "these records",
                "label format columns drop" + (source.label() == null ? "" : " missing decimal")
                        + (tables ? " charset separator header" : ""));
        return new TrainingRecords(source, rows).read(files);
    }

    @Override
    public void readInputs(Source source, Schema model, InputVisitor visitor) {
        FieldChoice choice = FieldChoice.of(model.encoding());
        if (model.records() == Records.UNLABELLED && !source.isFolder() && PromptFile.isNamed(source.path())) {
            readInputs(new PromptFile(source), model, visitor);
            return;
        }
        SplitFiles files = splits(source);
        for (Path path : files.heldOut().isEmpty() ? files.train() : files.heldOut()) {
            readInputs(RecordFile.of(path, source.options(), choice, note -> {}), model, visitor);
        }
    }

    private static void readInputs(RecordFile file, Schema model, InputVisitor visitor) {
        FieldChoice choice = FieldChoice.of(model.encoding());
        LabelField label = choice.label() == null ? null : new LabelField(model.encoding());
        file.forEach((row, number) -> {
            Supplier<Place> place = () -> file.place(number);
            // A model that writes text takes a prompt, whichever fields it was trained on.
            boolean prompt = label == null && row.size() == 1 && row.hasNonNull(PromptFile.FIELD);
            ObjectNode kept = prompt ? row : choice.record(row);
            if (kept.isEmpty()) {
                throw place.get()
                        .refuse(
                                "the row has none of the fields that the model takes",
                                choice.only().isEmpty()
                                        ? "Give rows like those that it was trained on."
                                        : "Give it " + Excerpt.of(choice.only()) + ".");
            }
            visitor.visit(
                    Records.pack(List.of(RecordJson.encode(kept, place))),
                    label == null ? null : label.of(row, place),
                    null);
        });
    }

    /** Tables count only where records are asked for. */
    private static SplitFiles splits(Source source) {
        return SplitFiles.of(
                source, file -> isNamed(file) || (source.asksForRecords() && TextCells.isNamed(file)), false);
    }
}

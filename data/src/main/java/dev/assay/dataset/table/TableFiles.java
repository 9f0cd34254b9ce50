package dev.assay.dataset.table;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.assay.dataset.Fault;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.rows.Source;
import dev.assay.dataset.rows.SplitFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The files of one table to train on: a single one, or a folder's splits. Rows come in the columns of the first. */
final class TableFiles {
    private final SeparatedTable first;
    private final ColumnChoice choice;
    private final List<Further> training = new ArrayList<>();
    private final List<Further> heldOut = new ArrayList<>();

    /**
     * A file after the first.
     *
     * @param origins its column for each of the first file's, with the index -1 for an unused one that it lacks
     */
    private record Further(SeparatedTable table, List<Column> origins) {
        void forEach(long most, Consumer<Row> visitor) {
            table.forEach(most, row -> {
                List<String> cells = origins.stream()
                        .map(column -> column.index() < 0 ? "" : row.cell(column))
                        .toList();
                visitor.accept(new Row(row.line(), cells, cells, origins));
            });
        }
    }

    TableFiles(SeparatedTable first, SplitFiles files, Source source, Consumer<String> notes) {
        this.first = first;
        choice = ColumnChoice.of(first.header(), source.label(), source.options());
        files.train().stream().skip(1).forEach(file -> training.add(align(open(file, source))));
        for (Path file : files.heldOut()) {
            SeparatedTable table = open(file, source);
            if (hasSameNames(table) || origin(choice.label(), table).isPresent()) {
                heldOut.add(align(table));
            } else {
                notes.accept("Did not test on " + Excerpt.of(file) + ", since it lacks the label's "
                        + choice.label().words() + ". A share of the training rows is held out instead.");
            }
        }
    }

    private static SeparatedTable open(Path file, Source source) {
        return SeparatedTable.withLabel(source.part(file));
    }

    SeparatedTable first() {
        return first;
    }

    ColumnChoice choice() {
        return choice;
    }

    /** Visits at most so many rows of each file. */
    void forEach(long most, Consumer<Row> visitor) {
        forEach(most, visitor, () -> {});
    }

    /** The same, with a call before the rows of a held-out split. */
    void forEach(long most, Consumer<Row> visitor, Runnable beforeHeldOut) {
        first.forEach(most, visitor);
        training.forEach(file -> file.forEach(most, visitor));
        if (!heldOut.isEmpty()) {
            beforeHeldOut.run();
        }
        heldOut.forEach(file -> file.forEach(most, visitor));
    }

    /** Ask for them once the rows have been read. */
    List<String> notes() {
        List<String> notes = new ArrayList<>(first.notes());
        for (Further file : Iterables.concat(training, heldOut)) {
            file.table.notes().forEach(note -> notes.add(file.table.place().words() + ": " + note));
        }
        return notes;
    }

    private Further align(SeparatedTable table) {
        if (hasSameNames(table)) {
            return new Further(table, table.header().columns());
        }
        List<Column> origins = new ArrayList<>();
        for (Column column : first.header().columns()) {
            boolean used = !column.name().isEmpty()
                    && (column.equals(choice.label()) || choice.candidates().contains(column));
            origins.add(
                    !used
                            ? new Column(-1, column.name(), table.place())
                            : origin(column, table)
                                    .orElseThrow(
                                            () -> table.header()
                                                    .place()
                                                    .refuse(
                                                            Fault.noColumn(Excerpt.of(column.name())),
                                                            "it lacks the " + column.words() + " of "
                                                                    + first.place()
                                                                            .words(),
                                                            "Add it, or leave it out with data.drop. If it is the label, set data.label to it.")));
        }
        return new Further(table, origins);
    }

    private boolean hasSameNames(SeparatedTable table) {
        return Lists.transform(table.header().columns(), Column::name)
                .equals(Lists.transform(first.header().columns(), Column::name));
    }

    private static Optional<Column> origin(Column column, SeparatedTable table) {
        return table.header().find(column.name(), "its name");
    }
}

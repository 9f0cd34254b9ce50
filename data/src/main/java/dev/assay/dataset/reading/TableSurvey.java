package dev.assay.dataset.reading;

import dev.assay.workflow.spec.ReadingOptions;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import dev.assay.workflow.spec.ReadingOptions.DateOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A first pass over a table, which settles what each column holds before any value is stored. */
final class TableSurvey {
    private final Table table;
    private final ColumnChoice choice;
    private final Cells cells;
    private final Reading reading;
    private final List<ColumnSurvey> surveys;
    private final Labels labels;
    private final Map<Header.Column, Summary.Column> described = new HashMap<>();
    private long rows;
    private long unlabelled;
    private long firstLine;
    private long firstUnlabelledLine;

    TableSurvey(Table table, ColumnChoice choice, Cells cells, Reading reading) {
        this.table = table;
        this.choice = choice;
        this.cells = cells;
        this.reading = reading;
        surveys = ColumnSurvey.of(choice.candidates(), table, cells);
        Place file = table.place();
        labels = new Labels(choice.label().in(file), line -> choice.label().in(file.line(line)), reading);
        table.forEach(row -> add(row, file));
        if (unlabelled * 2 > rows) {
            throw choice.label()
                    .in(file)
                    .refuse(
                            "the label is missing in " + unlabelled + " of " + rows + " rows",
                            "Set data.label to another column, remove those rows, or set data.missing if its spelling is a class.");
        }
        Limits.requireEnoughRows(labelledRows(), file);
        if (unlabelled > 0) {
            reading.note(
                    "Left out " + unlabelled + " of " + rows + " rows, whose label is missing; the first is on line "
                            + firstUnlabelledLine + ". If a spelling such as NA is a class, set data.missing.");
        }
    }

    long labelledRows() {
        return rows - unlabelled;
    }

    boolean labelsAreNumbers() {
        return labels.areNumbers();
    }

    /** A row's label, or null if it has none. */
    @Nullable
    String label(Row row) {
        String text = row.cells().get(choice.label().index());
        return cells.isMissing(text) ? null : Objects.requireNonNullElse(cells.number(text), text);
    }

    Target target() {
        Target target = labels.target(choice.labelIsCertain());
        describe(choice.label(), target.isQuantity() ? "number" : "category", "label", unlabelled);
        return target;
    }

    /** Parsers for the columns that are learnt from. The others are dropped with a note. */
    List<ColumnParser> features() {
        List<ColumnSurvey.Kind> kinds = surveys.stream().map(this::kind).toList();
        boolean onlyCounters = kinds.stream().allMatch(kind -> featureType(kind) == null);
        List<ColumnParser> parsers = new ArrayList<>();
        List<String> gappy = new ArrayList<>();
        for (int i = 0; i < surveys.size(); i++) {
            ColumnSurvey survey = surveys.get(i);
            Header.Column column = survey.column();
            ColumnSurvey.Kind kind = kinds.get(i);
            ColumnType type = kind == ColumnSurvey.Kind.COUNTER && onlyCounters ? ColumnType.NUMBER : featureType(kind);
            if (type == null) {
                drop(survey, kind);
                continue;
            }
            if (column.name().isEmpty()) {
                throw column.in(table.header().place())
                        .refuse(
                                "the column has no name, but it holds values",
                                "Name it, or leave it out by its number in data.drop.");
            }
            DateOrder order = type == ColumnType.DATE ? survey.dates().order(column, table.place(), reading) : null;
            parsers.add(new ColumnParser(column, type, order, cells, table.place()));
            describe(column, ReadingOptions.word(type), "feature", survey.missing());
            if (survey.missing() > 0) {
                gappy.add(column.name());
            }
        }
        if (parsers.isEmpty()) {
            throw table.place()
                    .refuse(
                            "no column is left to learn from: all but the label are empty, identifiers, free text or left out",
                            "To use such a column, give its type in data.types. For plain text, set data.format to text.");
        }
        if (!gappy.isEmpty()) {
            reading.note("These columns have missing values, and their rows are kept: " + Excerpt.of(gappy) + ".");
        }
        return parsers;
    }

    /** All columns, once the target and the features are settled. */
    List<Summary.Column> columns() {
        return table.header().columns().stream()
                .filter(column -> !column.name().isEmpty() || described.containsKey(column))
                .map(column ->
                        described.getOrDefault(column, new Summary.Column(column.name(), "unread", "dropped", 0)))
                .toList();
    }

    private void add(Row row, Place file) {
        Limits.requireRowsFit(++rows, file);
        reading.progress().report("Surveying", rows, 0);
        firstLine = rows == 1 ? row.line() : firstLine;
        for (ColumnSurvey survey : surveys) {
            survey.add(row);
        }
        String label = label(row);
        if (label == null) {
            firstUnlabelledLine = unlabelled++ == 0 ? row.line() : firstUnlabelledLine;
            return;
        }
        boolean assumedHeader = table.header().written() && reading.options().header() == null;
        if (assumedHeader && label.length() > 1 && label.equals(choice.label().name())) {
            throw choice.label()
                    .in(file.line(row.line()))
                    .refuse(
                            "the label is the same as its column's name, so the table seems to have no header",
                            "Set data.header to true or false.");
        }
        labels.add(label, row.line());
    }

    private ColumnSurvey.Kind kind(ColumnSurvey survey) {
        ColumnType given = choice.types().get(survey.column());
        if (given != null) {
            return ColumnSurvey.Kind.valueOf(given.name());
        }
        ColumnSurvey.Kind kind = survey.kind(table.place(), firstLine);
        survey.doubt(kind).ifPresent(reading::note);
        if (!choice.insisted().contains(survey.column()) || featureType(kind) != null) {
            return kind;
        }
        if (kind == ColumnSurvey.Kind.COUNTER) {
            return ColumnSurvey.Kind.NUMBER;
        }
        throw survey.column()
                .in(table.place())
                .refuse(
                        "data.columns names this column, but " + reason(kind),
                        "Take it out of the list, or give its type in data.types.");
    }

    private void drop(ColumnSurvey survey, ColumnSurvey.Kind kind) {
        Header.Column column = survey.column();
        if (kind != ColumnSurvey.Kind.EMPTY || !column.name().isEmpty()) {
            reading.note("Dropped the " + column.words() + ", since " + reason(kind) + "."
                    + (kind == ColumnSurvey.Kind.EMPTY || column.name().isEmpty()
                            ? ""
                            : " To use it, give its type in data.types."));
            describe(column, kind.word(), "dropped", survey.missing());
        }
    }

    private void describe(Header.Column column, String type, String role, long missing) {
        described.put(column, new Summary.Column(column.name(), type, role, missing));
    }

    private static @Nullable ColumnType featureType(ColumnSurvey.Kind kind) {
        return switch (kind) {
            case NUMBER -> ColumnType.NUMBER;
            case CATEGORY -> ColumnType.CATEGORY;
            case DATE -> ColumnType.DATE;
            default -> null;
        };
    }

    private static String reason(ColumnSurvey.Kind kind) {
        return switch (kind) {
            case COUNTER, INDEX -> "it numbers the rows";
            case TEXT -> "it looks like free text";
            case EMPTY -> "it has no values";
            default -> "it has so many different values that it looks like an identifier";
        };
    }
}

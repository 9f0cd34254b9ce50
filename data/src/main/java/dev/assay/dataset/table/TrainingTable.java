package dev.assay.dataset.table;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.assay.dataset.Fault;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.rows.ColumnSummary;
import dev.assay.dataset.rows.Labels;
import dev.assay.dataset.rows.ParsedRows;
import dev.assay.dataset.rows.ParsedRows.Variable;
import dev.assay.dataset.rows.RowCollector;
import dev.assay.dataset.rows.RowFile;
import dev.assay.dataset.rows.Target;
import dev.assay.workflow.spec.ReadingOptions;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import dev.assay.workflow.spec.ReadingOptions.DateOrder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads a table to train on. A first pass settles what each column holds, and a second stores the values. */
final class TrainingTable {
    private final TableFiles files;
    private final SeparatedTable table;
    private final RowCollector collector;
    private final ReadingOptions options;
    private final ColumnChoice choice;
    private final Column label;
    private final Cells cells;
    private final List<ColumnSurvey> surveys;
    private final Labels labels;
    private final SortedMap<Integer, ColumnSummary> summaries = new TreeMap<>();
    private long rows;
    private long unlabelled;
    private long firstUnlabelledLine;

    TrainingTable(TableFiles files, RowCollector collector) {
        this.files = files;
        this.table = files.first();
        this.collector = collector;
        options = collector.source().options();
        choice = files.choice();
        label = choice.label();
        cells = new Cells(options.decimal(), options.missing());
        surveys = ColumnSurvey.of(choice.candidates(), table.header(), cells);
        labels = new Labels(label.place(), label::place, collector);
    }

    ParsedRows read() {
        if (collector.source().label() == null) {
            collector.note("Took the " + label.words() + " as the label. Set data.label to choose another.");
        }
        table.header().named().forEach(column -> summarise(column, "unread", "dropped", 0));
        files.forEach(Long.MAX_VALUE, this::survey);
        files.notes().forEach(collector::note);
        requireLabels();
        List<ColumnParser> parsers = features();
        Target target = labels.target(choice.labelIsCertain());
        summarise(label, target.classes().isEmpty() ? "number" : "category", "label", unlabelled);
        ByteBuffer stored = RowFile.buffer(parsers.size() * Double.BYTES + target.storedBytes());
        NumberParser numbers = cells.numbers(table.reader().separator(), files::forEach, numeric(parsers));
        files.forEach(
                Long.MAX_VALUE,
                row -> {
                    String text = cells.label(row.cell(label));
                    if (text != null) {
                        stored.clear();
                        parsers.forEach(parser -> stored.putDouble(parser.parse(row, cells, numbers)));
                        target.store(labels.areNumbers() ? numericLabel(text, row, numbers, target) : text, stored);
                        collector.append(stored.flip(), rows - unlabelled);
                    }
                },
                () -> {
                    DataLimits.requireEnoughRows(collector.count(), table.place());
                    collector.startTestSplit();
                });
        if (collector.count() != rows - unlabelled) {
            throw table.place().changed();
        }
        numbers.note().ifPresent(collector::note);
        List<Variable> variables =
                parsers.stream().map(parser -> parser.finish(collector)).toList();
        ObjectNode encoding = Encoding.startTable(label.name(), options);
        return collector.finishTable(encoding, target, variables, List.copyOf(summaries.values()));
    }

    private List<Column> numeric(List<ColumnParser> parsers) {
        Stream<Column> features =
                parsers.stream().filter(ColumnParser::isOfNumbers).map(ColumnParser::column);
        return Stream.concat(features, labels.areNumbers() ? Stream.of(label) : Stream.empty())
                .toList();
    }

    /** Classes were named before the decimal mark was known, so they have to agree with it. */
    private String numericLabel(String text, Row row, NumberParser numbers, Target target) {
        String plain = numbers.plain(row, label);
        if (!target.classes().isEmpty() && !plain.equals(text)) {
            throw row.place(label)
                    .refuse(
                            Fault.AMBIGUOUS,
                            "the label " + Excerpt.of(text) + " does not have the decimal mark of the other numbers",
                            "Set data.decimal to point or comma.");
        }
        return plain;
    }

    private void survey(Row row) {
        DataLimits.requireRowsFit(++rows, label.file());
        collector.progress().report("Surveying", rows, 0);
        surveys.forEach(survey -> survey.add(row));
        String text = cells.label(row.cell(label));
        if (text == null) {
            firstUnlabelledLine = unlabelled++ == 0 ? row.line() : firstUnlabelledLine;
        } else if (table.header().written()
                && options.header() == null
                && text.length() > 1
                && text.equals(label.name())) {
            String cause = "the label is the same as its column's name, so the table seems to have no header";
            throw row.place(label).refuse(cause, "Set data.header to true or false.");
        } else {
            // As a class, 10% is a name.
            String value = options.task() == ReadingOptions.Task.REGRESSION
                    ? Objects.requireNonNullElse(cells.formattedNumber(text), text)
                    : text;
            if (row.origins().isEmpty()) {
                labels.add(value, row.line());
            } else {
                labels.add(value, row.line(), row.origin(label)::place);
            }
        }
    }

    private void requireLabels() {
        String share = unlabelled + " of " + rows + " rows";
        if (unlabelled * 2 > rows) {
            String wayOut =
                    "Set data.label to another column, remove those rows, or set data.missing if its spelling is a class.";
            throw label.place().refuse(Fault.MISSING_LABEL, "the label is missing in " + share, wayOut);
        }
        DataLimits.requireEnoughRows(rows - unlabelled, table.place());
        if (unlabelled > 0) {
            collector.note("Left out " + share + ", whose label is missing; the first is on line " + firstUnlabelledLine
                    + ". If a spelling such as NA is a class, set data.missing.");
        }
    }

    /** Parsers for the columns that are learnt from. The others are dropped with a note. */
    private List<ColumnParser> features() {
        Map<ColumnSurvey, ColumnKind> kinds = Maps.toMap(surveys, this::kind);
        boolean onlyCounters = kinds.values().stream().noneMatch(ColumnKind::isFeature);
        List<ColumnParser> parsers = new ArrayList<>();
        List<String> gappy = new ArrayList<>();
        kinds.forEach((survey, found) -> {
            Column column = survey.column();
            ColumnKind kind = found == ColumnKind.COUNTER && onlyCounters ? ColumnKind.NUMBER : found;
            if (!kind.isFeature()) {
                drop(survey, kind);
                return;
            }
            if (column.name().isEmpty()) {
                String wayOut = "Name it, or leave it out by its number in data.drop.";
                throw column.place(table.header().row().line())
                        .refuse("the column has no name, but it holds values", wayOut);
            }
            DateOrder order = kind == ColumnKind.DATE ? survey.dates().order(column, collector) : null;
            parsers.add(new ColumnParser(column, ColumnType.valueOf(kind.name()), order));
            summarise(column, kind.word(), "feature", survey.missing());
            if (survey.missing() > 0) {
                gappy.add(column.name());
            }
        });
        if (parsers.isEmpty()) {
            Place place = table.place();
            throw place.refuse(
                    Fault.NO_FEATURES,
                    "no column is left to learn from: all but the label are empty, identifiers, free text or left out",
                    "To use such a column, give its type in data.types. For plain text, set data.format to text.");
        }
        table.header()
                .requireDistinct(
                        Stream.concat(parsers.stream().map(ColumnParser::column), Stream.of(label))
                                .toList(),
                        Header.DROP_A_TWIN);
        if (!gappy.isEmpty()) {
            collector.note("These columns have missing values, and their rows are kept: " + Excerpt.of(gappy) + ".");
        }
        return parsers;
    }

    private ColumnKind kind(ColumnSurvey survey) {
        ColumnType given = choice.types().get(survey.column());
        if (given != null) {
            return ColumnKind.valueOf(given.name());
        }
        ColumnKind kind = survey.kind();
        survey.doubt(kind).ifPresent(collector::note);
        if (kind.isFeature() || !choice.kept().contains(survey.column())) {
            return kind;
        }
        if (kind == ColumnKind.COUNTER) {
            return ColumnKind.NUMBER;
        }
        String cause = "data.columns names this column, but " + kind.reasonToDrop();
        throw survey.column().place().refuse(cause, "Take it out of the list, or give its type in data.types.");
    }

    private void drop(ColumnSurvey survey, ColumnKind kind) {
        Column column = survey.column();
        boolean usable = kind != ColumnKind.EMPTY && !column.name().isEmpty();
        if (kind != ColumnKind.EMPTY || !column.name().isEmpty()) {
            collector.note("Dropped the " + column.words() + ", since " + kind.reasonToDrop() + "."
                    + (usable ? " To use it, give its type in data.types." : ""));
            summarise(column, kind.word(), "dropped", survey.missing());
        }
    }

    private void summarise(Column column, String type, String role, long missing) {
        summaries.put(column.index(), new ColumnSummary(column.name(), type, role, missing));
    }
}

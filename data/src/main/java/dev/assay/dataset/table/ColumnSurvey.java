package dev.assay.dataset.table;

import dev.assay.dataset.Fault;
import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.files.WrittenNumbers;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Looks at all of a column's cells, to tell what it holds. */
final class ColumnSurvey {
    /** What pandas writes and reads for the index of a table. */
    private static final Pattern INDEX_NAME = Pattern.compile("(?i)|unnamed: ?0");

    private static final Pattern IDENTIFIER_NAME = Pattern.compile(
            "(?i:|#|no\\.?|nr\\.?|idx|index|row ?_?(names?|number)?|unnamed: ?\\d+|(.*[ _.-])?(id|uuid|guid|key)"
                    + "|(account|case|client|customer|employee|item|member|order|passenger|patient|person|product|record"
                    + "|row|sample|session|student|subject|transaction|user)id"
                    + "|(.*[ _.-])?(id|code|serial)[ _.-]?(number|num|no|nr)\\.?)|.*[a-z](Id|ID)");
    /** As much "storeid" and "Ticket number" as "paid" and "Atomic number". */
    private static final Pattern DOUBTFUL_NAME =
            Pattern.compile("(?i)id[ _.-].*|.*(id|number|num|code|[ _.-](no|nr)\\.?)");

    private static final Pattern REMARKS_NAME = Pattern.compile("(?i)(comment|note|remark|description)s?");
    private static final Pattern PLACEHOLDER = Pattern.compile(
            "(?i)[-._*/?\\p{Pd}]{1,5}|none|nil|missing|unknown|undefined|not available|n[./]?[ad]\\.?|nan|null|\\\\n");
    private static final String QUANTITY = "(?:[<>\u2264\u2265~\u2248]=?\\h?)?[-+\u2212]?[.,]?\\d[\\d.,]{0,30}+";
    /** A number with a bound or a unit of one word. */
    private static final Pattern MEASURE = Pattern.compile(QUANTITY + "\\h?[\\p{L}\u00b0\u00b2\u00b3%/]{0,12}");
    /** Also ranges and longer units, which cannot be told from codes and addresses. */
    private static final Pattern NUMBER_FIRST = Pattern.compile("\\p{Sc}?" + QUANTITY + ".{0,16}");
    /** With fewer different values, a column is a set of categories however short the table is. */
    private static final int FEW = 10;
    /** Up to so many different words among numbers are slips or marks for a missing value. */
    private static final int STRAY_WORDS = 5;

    /** The different values that are remembered over all columns, which bounds the memory that a wide table takes. */
    private static final int REMEMBERED_VALUES = 2_000_000;

    private final Column column;
    private final Cells cells;
    private final int mostValues;
    private final boolean identifierName;
    private final boolean doubtfulName;
    private final DateSurvey dateSurvey = new DateSurvey();
    // Hash codes, since a cell of free text may be long. Both sets stop growing once they are over their limit.
    private final Set<Integer> values = new HashSet<>();
    private final Set<Integer> wordings = new HashSet<>();
    private long missing;
    private long numbers;
    private long dates;
    private long texts;
    private long dressedNumbers;
    private long formattedNumbers;
    private long measures;
    private long numbersFirst;
    private long placeholders;
    private long sentences;
    private boolean whole = true;
    private boolean counting = true;
    private long firstNumber;
    private String firstText = "";
    private long firstTextLine;
    private Column firstTextOrigin;
    private long firstLine;

    private ColumnSurvey(Column column, Cells cells, int mostValues) {
        this.column = column;
        this.firstTextOrigin = column;
        this.cells = cells;
        this.mostValues = mostValues;
        this.identifierName = isNamed(IDENTIFIER_NAME);
        this.doubtfulName = isNamed(DOUBTFUL_NAME);
    }

    /** One for each of these columns of the table. */
    static List<ColumnSurvey> of(List<Column> columns, Header header, Cells cells) {
        int mostValues = Math.min(
                DataLimits.CATEGORIES, REMEMBERED_VALUES / header.columns().size());
        return columns.stream()
                .map(column -> new ColumnSurvey(column, cells, mostValues))
                .toList();
    }

    Column column() {
        return column;
    }

    long missing() {
        return missing;
    }

    DateSurvey dates() {
        return dateSurvey;
    }

    void add(Row row) {
        String text = row.cell(column);
        firstLine = firstLine == 0 ? row.line() : firstLine;
        if (cells.isMissing(text)) {
            missing++;
            return;
        }
        String number = cells.number(text);
        if (number == null) {
            addOther(text, row);
        } else {
            addNumber(number, row.origins().isEmpty());
        }
        if ((identifierName || doubtfulName || texts > 0) && values.size() <= mostValues) {
            values.add(Names.look(text).hashCode());
        }
    }

    /** Refuses a column that is neither clearly numbers nor clearly text. */
    ColumnKind kind() {
        long present = numbers + dates + texts;
        if (present == 0) {
            return ColumnKind.EMPTY;
        }
        if (dates * 2 > present) {
            return ColumnKind.DATE;
        }
        boolean distinct = isDistinct(present);
        if (numbers == present) {
            if (whole && column.index() == 0 && isNamed(INDEX_NAME)) {
                return ColumnKind.INDEX;
            }
            if (whole && identifierName && (distinct || counting)) {
                return ColumnKind.IDENTIFIER;
            }
            return counting && missing == 0 ? ColumnKind.COUNTER : ColumnKind.NUMBER;
        }
        if (identifierName && distinct) {
            return ColumnKind.IDENTIFIER;
        }
        if (numbers + formattedNumbers == present) {
            return ColumnKind.NUMBER;
        }
        if (isMeantAsNumbers(present)) {
            Place place = firstTextOrigin.place(firstTextLine);
            throw firstTextLine == firstLine && texts - formattedNumbers == 1
                    ? place.refuse(
                            Fault.NOT_A_NUMBER,
                            Excerpt.of(firstText) + " is not a plain number, unlike the cells below it",
                            "Correct it, or list it in data.missing. Keep one row of names and no row of units.")
                    : WrittenNumbers.refusal(firstText, place);
        }
        boolean prose = sentences * 2 > present;
        if (prose && (distinct || isNamed(REMARKS_NAME))) {
            return ColumnKind.TEXT;
        }
        return distinct ? ColumnKind.IDENTIFIER : ColumnKind.CATEGORY;
    }

    /** A note on why the column may hold something other than the kind that it was found to be. */
    Optional<String> doubt(ColumnKind kind) {
        long present = numbers + dates + texts;
        if (kind == ColumnKind.NUMBER && whole && doubtfulName && isDistinct(present)) {
            return Optional.of("Kept the " + column.words()
                    + " as a feature, though its name and its many different whole numbers could be an identifier's."
                    + " If it is one, list it in data.drop.");
        }
        boolean mostlyNumeric = (numbers + numbersFirst) * 2 > present - placeholders;
        boolean dropped = (kind == ColumnKind.IDENTIFIER || kind == ColumnKind.TEXT) && !identifierName;
        if (kind == ColumnKind.CATEGORY ? mostlyNumeric || numbers > 0 : dropped && mostlyNumeric) {
            return Optional.of("Read the " + column.words() + " as " + (dropped ? "text" : "categories")
                    + ", though it holds numbers, since " + Excerpt.of(firstText) + " on line " + firstTextLine
                    + " is none. If it is a quantity, write it in plain numbers, and list what marks a missing value in"
                    + " data.missing.");
        }
        return Optional.empty();
    }

    private boolean isNamed(Pattern name) {
        return name.matcher(column.name()).matches();
    }

    private boolean isDistinct(long present) {
        return values.size() > mostValues || (values.size() >= FEW && values.size() * 2L > present);
    }

    private boolean isMeantAsNumbers(long present) {
        long stated = present - placeholders;
        return (stated > 0 && (numbers + dressedNumbers) * 10 >= stated * 9)
                || (numbers * 4 >= present && wordings.size() <= STRAY_WORDS)
                || (stated > 0 && (numbers + measures) * 10 >= stated * 9 && values.size() > FEW);
    }

    /** A further file may count its rows anew. */
    private void addNumber(String number, boolean inFirstFile) {
        if (counting || (whole && (identifierName || doubtfulName))) {
            double value = WrittenNumbers.value(number);
            whole &= value == Math.rint(value);
            firstNumber = numbers == 0 ? (long) value : firstNumber;
            counting &= !inFirstFile
                    || ((firstNumber == 0 || firstNumber == 1) && value == (double) (firstNumber + numbers));
        }
        numbers++;
    }

    private void addOther(String text, Row row) {
        WrittenDate date = WrittenDate.of(text);
        if (date == null && cells.formattedNumber(text) != null) {
            formattedNumbers++;
        } else if (firstText.isEmpty()) {
            firstText = text;
            firstTextLine = row.line();
            firstTextOrigin = row.origin(column);
        }
        if (date != null) {
            dates++;
            Column origin = row.origin(column);
            long line = row.line();
            dateSurvey.add(date, () -> WrittenDate.ambiguous(text, origin.place(line)));
            return;
        }
        texts++;
        dressedNumbers += WrittenNumbers.isDressed(text) ? 1 : 0;
        measures += MEASURE.matcher(text).matches() ? 1 : 0;
        numbersFirst += NUMBER_FIRST.matcher(text).matches() ? 1 : 0;
        placeholders += PLACEHOLDER.matcher(text).matches() ? 1 : 0;
        sentences += text.indexOf(' ') != text.lastIndexOf(' ') ? 1 : 0;
        if (wordings.size() <= STRAY_WORDS) {
            wordings.add(text.hashCode());
        }
    }
}

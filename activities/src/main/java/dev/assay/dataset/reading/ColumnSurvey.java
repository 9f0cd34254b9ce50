package dev.assay.dataset.reading;

import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Looks at all of a column's cells, to tell what it holds. */
final class ColumnSurvey {
    private static final Pattern IDENTIFIER_NAME = Pattern.compile(
            "(?i:|#|no\\.?|nr\\.?|idx|index|row ?_?(names?|number)?|unnamed: ?\\d+|(.*[ _.-])?(id|uuid|key))|.*[a-z](Id|ID)");
    private static final Pattern REMARKS_NAME = Pattern.compile("(?i)(comment|note|remark|description)s?");
    private static final Pattern MEASURE = Pattern.compile("[-+]?\\d[\\d.,]{0,30}\\h?\\p{L}{1,4}");
    /** With fewer different values, a column is a set of categories however short the table is. */
    private static final int FEW = 10;
    /** Up to so many different words among numbers are slips or marks for a missing value. */
    private static final int STRAY_WORDS = 5;

    private final Header.Column column;
    private final Cells cells;
    private final int mostValues;
    private final boolean identifierName;
    private final DateSurvey dateSurvey = new DateSurvey();
    // Hash codes, since a cell of free text may be long. Both sets stop growing once they are over their limit.
    private final Set<Integer> values = new HashSet<>();
    private final Set<Integer> wordings = new HashSet<>();
    private long missing;
    private long numbers;
    private long dates;
    private long texts;
    private long dressedNumbers;
    private long measures;
    private long sentences;
    private boolean whole = true;
    private boolean counting = true;
    private long firstNumber;
    private String firstText = "";
    private long firstTextLine;

    /** What a column turned out to hold. */
    enum Kind {
        NUMBER,
        CATEGORY,
        DATE,
        /** Numbers the rows from 0 or 1, under a name that does not say so. */
        COUNTER,
        IDENTIFIER,
        TEXT,
        EMPTY
    }

    ColumnSurvey(Header.Column column, Cells cells, int mostValues) {
        this.column = column;
        this.cells = cells;
        this.mostValues = mostValues;
        this.identifierName = IDENTIFIER_NAME.matcher(column.name()).matches();
    }

    Header.Column column() {
        return column;
    }

    long missing() {
        return missing;
    }

    DateSurvey dates() {
        return dateSurvey;
    }

    void add(Row row) {
        String text = row.cells().get(column.index());
        if (cells.isMissing(text)) {
            missing++;
            return;
        }
        String number = cells.number(text);
        if (number == null) {
            addOther(text, row.line());
        } else {
            addNumber(number);
        }
        if ((identifierName || texts > 0) && values.size() <= mostValues) {
            values.add(Names.look(text).hashCode());
        }
    }

    /**
     * Refuses a column that is neither clearly numbers nor clearly text.
     *
     * @param firstLine that of the table's first row of data
     */
    Kind kind(Place file, long firstLine) {
        long present = numbers + dates + texts;
        if (present == 0) {
            return Kind.EMPTY;
        }
        if (dates * 2 > present) {
            return Kind.DATE;
        }
        boolean distinct = values.size() > mostValues || (values.size() >= FEW && values.size() * 2L > present);
        if (numbers == present) {
            if (whole && identifierName && (distinct || counting)) {
                return Kind.IDENTIFIER;
            }
            return counting && missing == 0 ? Kind.COUNTER : Kind.NUMBER;
        }
        if (identifierName && distinct) {
            return Kind.IDENTIFIER;
        }
        if (isMeantAsNumbers(present)) {
            Place place = column.in(file.line(firstTextLine));
            throw firstTextLine == firstLine && texts == 1
                    ? place.refuse(
                            Excerpt.of(firstText) + " is not a plain number, unlike the cells below it",
                            "Correct it, or list it in data.missing. Keep one row of names and no row of units.")
                    : Numbers.refusal(firstText, place);
        }
        boolean prose = sentences * 2 > present;
        if (prose && (distinct || REMARKS_NAME.matcher(column.name()).matches())) {
            return Kind.TEXT;
        }
        return distinct ? Kind.IDENTIFIER : Kind.CATEGORY;
    }

    private boolean isMeantAsNumbers(long present) {
        return (numbers + dressedNumbers) * 10 >= present * 9
                || (numbers * 4 >= present && wordings.size() <= STRAY_WORDS)
                || ((numbers + measures) * 10 >= present * 9 && values.size() > FEW);
    }

    private void addNumber(String number) {
        if (counting || (whole && identifierName)) {
            double value = Numbers.value(number);
            whole &= value == Math.rint(value);
            firstNumber = numbers == 0 ? (long) value : firstNumber;
            counting &= (firstNumber == 0 || firstNumber == 1) && value == (double) (firstNumber + numbers);
        }
        numbers++;
    }

    private void addOther(String text, long line) {
        if (firstText.isEmpty()) {
            firstText = text;
            firstTextLine = line;
        }
        WrittenDate date = WrittenDate.of(text);
        if (date != null) {
            dates++;
            dateSurvey.add(date, text, line);
            return;
        }
        texts++;
        dressedNumbers += Numbers.isDressed(text) ? 1 : 0;
        measures += MEASURE.matcher(text).matches() ? 1 : 0;
        sentences += text.indexOf(' ') != text.lastIndexOf(' ') ? 1 : 0;
        if (wordings.size() <= STRAY_WORDS) {
            wordings.add(text.hashCode());
        }
    }
}

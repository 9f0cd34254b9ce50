package dev.assay.dataset.table;

import com.google.common.collect.Iterables;
import dev.assay.dataset.Fault;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Place;
import dev.assay.workflow.spec.ReadingOptions;
import dev.assay.workflow.spec.ReadingOptions.DateOrder;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A date as it is written, before it is known which of its parts is the day.
 *
 * @param order where the spelling itself shows it, as with a leading year or a month's name
 * @param seconds since midnight in UTC; a time without a zone counts as UTC
 */
record WrittenDate(
        int first, int second, int third, @Nullable DateOrder order, boolean shortYear, double seconds) {
    private static final List<String> MONTHS =
            Stream.of(Month.values()).map(ReadingOptions::word).toList();
    private static final Pattern DATE = Pattern.compile(
            "(?i)(?<first>\\d{1,4}|[a-z]{3,9})(?<mark>[-/.]|\\.? )(?<second>\\d{1,2}|[a-z]{3,9})(?<next>[-/.]|[.,]? )"
                    + "(?<third>\\d{4}|\\d{1,2})"
                    + "(?:(?:T|,? )(?<hour>\\d{1,2}):(?<minute>[0-5]\\d)(?::(?<seconds>[0-5]\\d(?:\\.\\d{1,9})?))?"
                    + "(?:\\h?(?<half>[ap])m)? ?(?:Z|UTC|(?<sign>[-+])(?<zoneHour>[01]\\d):?(?<zoneMinute>[0-5]\\d)?)?)?");
    private static final double DAY_SECONDS = 86_400;
    /** As in POSIX, 68 is 2068 and 69 is 1969. */
    private static final int FIRST_SHORT_YEAR = 69;

    /** Null for what does not have the form of a date. */
    static @Nullable WrittenDate of(String text) {
        Matcher parts = DATE.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        String first = parts.group("first");
        String second = parts.group("second");
        String third = parts.group("third");
        DateOrder order = first.length() == 4 && isDigits(first)
                ? DateOrder.YMD
                : !isDigits(first) ? DateOrder.MDY : !isDigits(second) ? DateOrder.DMY : null;
        boolean named = !isDigits(first) || !isDigits(second);
        boolean longYear = order == DateOrder.YMD || third.length() == 4;
        boolean marksFit = named
                || (parts.group("mark").equals(parts.group("next"))
                        && !parts.group("mark").isBlank());
        if (!marksFit || part(first) < 0 || part(second) < 0 || (!longYear && third.length() != 2)) {
            return null;
        }
        return new WrittenDate(part(first), part(second), part(third), order, !longYear, seconds(parts));
    }

    /** The days since 1970 of a cell that must be a date. */
    static double days(String text, @Nullable DateOrder order, Supplier<Place> place) {
        WrittenDate date = of(text);
        if (date != null && date.order == null && order == null) {
            throw ambiguous(text, place.get());
        }
        double days = date == null ? Double.NaN : date.days(Objects.requireNonNullElse(order, DateOrder.YMD));
        if (Double.isNaN(days)) {
            String other = order == null ? "" : ", nor one in the order " + ReadingOptions.word(order);
            String wayOut = "Correct it, list it in data.missing, or set data.dateOrder or data.types.";
            throw place.get().refuse(Excerpt.of(text) + " is not a date such as 2024-12-31" + other, wayOut);
        }
        return days;
    }

    static InvalidDataException ambiguous(String text, Place place) {
        return place.refuse(
                Fault.AMBIGUOUS,
                "the date " + Excerpt.of(text) + " is ambiguous: its day and month could be in more than one order",
                "Set data.dateOrder to dmy, mdy or ymd.");
    }

    /** The days since 1970, or NaN if there is no such date. The order counts only where the spelling shows none. */
    double days(DateOrder assumed) {
        try {
            LocalDate date =
                    switch (Objects.requireNonNullElse(order, assumed)) {
                        case DMY -> LocalDate.of(year(third), second, first);
                        case MDY -> LocalDate.of(year(third), first, second);
                        case YMD -> LocalDate.of(year(first), second, third);
                    };
            return (double) date.toEpochDay() + seconds / DAY_SECONDS;
        } catch (DateTimeException e) {
            return Double.NaN;
        }
    }

    private int year(int written) {
        return !shortYear ? written : written + (written < FIRST_SHORT_YEAR ? 2000 : 1900);
    }

    private static boolean isDigits(String part) {
        return Character.isDigit(part.charAt(0));
    }

    /** A number, or a month by the start of its English name; -1 for another word. */
    private static int part(String text) {
        if (isDigits(text)) {
            return Integer.parseInt(text);
        }
        int index = Iterables.indexOf(MONTHS, month -> month.startsWith(text.toLowerCase(Locale.ROOT)));
        return index < 0 ? -1 : index + 1;
    }

    private static double seconds(Matcher parts) {
        double hour = number(parts, "hour");
        String half = parts.group("half");
        if (hour > (half == null ? 24 : 12)) {
            return Double.NaN;
        }
        if (half != null) {
            hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
        }
        double zone = number(parts, "zoneHour") * 60 + number(parts, "zoneMinute");
        double minutes = hour * 60 + number(parts, "minute") + ("-".equals(parts.group("sign")) ? zone : -zone);
        return minutes * 60 + number(parts, "seconds");
    }

    private static double number(Matcher parts, String group) {
        return Double.parseDouble(Objects.requireNonNullElse(parts.group(group), "0"));
    }
}

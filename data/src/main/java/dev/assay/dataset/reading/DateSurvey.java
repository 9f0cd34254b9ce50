package dev.assay.dataset.reading;

import dev.assay.workflow.spec.ReadingOptions.DateOrder;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the order of day and month in a column's dates: the only one in which all of them exist. */
final class DateSurvey {
    private final Set<DateOrder> possible = EnumSet.allOf(DateOrder.class);
    private @Nullable String firstOpen;
    private long firstOpenLine;
    private boolean shortYears;

    void add(WrittenDate date, String text, long line) {
        shortYears |= date.shortYear();
        if (date.order() != null) {
            return;
        }
        if (firstOpen == null) {
            firstOpen = text;
            firstOpenLine = line;
        }
        // The last order stays, so that the date which contradicts it is refused on its own line.
        for (DateOrder order : List.of(DateOrder.YMD, DateOrder.MDY, DateOrder.DMY)) {
            if (possible.size() > 1 && Double.isNaN(date.days(order))) {
                possible.remove(order);
            }
        }
    }

    /** Null where every date shows its own order. */
    @Nullable
    DateOrder order(Header.Column column, Place file, Reading reading) {
        if (shortYears) {
            reading.note("The years of two digits in " + column.words() + " are read as 1969 to 2068.");
        }
        if (reading.options().dateOrder() != null || firstOpen == null) {
            return reading.options().dateOrder();
        }
        if (possible.size() > 1) {
            throw WrittenDate.ambiguous(firstOpen, column.in(file.line(firstOpenLine)));
        }
        return possible.iterator().next();
    }
}

package dev.assay.dataset.table;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.rows.RowCollector;
import dev.assay.workflow.spec.ReadingOptions.DateOrder;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the order of day and month in a column's dates: the only one in which all of them exist. */
final class DateSurvey {
    private final List<DateOrder> possible = Lists.newArrayList(DateOrder.YMD, DateOrder.MDY, DateOrder.DMY);
    /** The refusal of the first date that does not show its own order. */
    private @Nullable Supplier<InvalidDataException> ambiguity;

    private boolean shortYears;

    void add(WrittenDate date, Supplier<InvalidDataException> ifAmbiguous) {
        shortYears |= date.shortYear();
        if (date.order() == null) {
            ambiguity = requireNonNullElse(ambiguity, ifAmbiguous);
            // The last order stays, so that the date which contradicts it is refused on its own line.
            DateOrder last = possible.get(possible.size() - 1);
            if (possible.removeIf(order -> Double.isNaN(date.days(order))) && possible.isEmpty()) {
                possible.add(last);
            }
        }
    }

    /** Null where every date shows its own order. */
    @Nullable
    DateOrder order(Column column, RowCollector rows) {
        DateOrder given = rows.source().options().dateOrder();
        if (shortYears) {
            rows.note("The years of two digits in " + column.words() + " are read as 1969 to 2068.");
        }
        if (given != null || ambiguity == null) {
            return given;
        }
        if (possible.size() > 1) {
            throw ambiguity.get();
        }
        return possible.get(0);
    }
}

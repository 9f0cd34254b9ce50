package dev.assay.dataset.reading;

import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import dev.assay.workflow.spec.ReadingOptions.DateOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stored column of doubles, in which NaN is a missing value.
 *
 * @param categories what the values stand for, by index, in a column of categories
 */
record Variable(
        String name, Place place, ColumnType type, @Nullable DateOrder dateOrder, List<String> categories) {}

package dev.assay.dataset.reading;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A table's classes, sorted.
 *
 * @param bySpelling the class index for each number that {@link Labels#add} gave out
 */
record Classes(List<String> names, List<Integer> bySpelling, List<String> notes) {
    static final String CHOOSE_ANOTHER =
            "Set data.label to the column that holds the classes, or group this column's values into classes.";

    /** Up to so many numbers may be grades, such as ratings in half stars. */
    private static final int GRADES = 20;

    /** Measurements repeat less often than this, on average, and classes more often. */
    private static final int ROWS_PER_CLASS = 5;

    static Classes of(List<String> spellings, int[] rowsBySpelling, boolean numeric, Place column) {
        List<String> canonical = numeric
                ? spellings.stream()
                        .map(spelling -> Numbers.exactValue(spelling).toPlainString())
                        .toList()
                : spellings;
        Comparator<String> order = numeric ? Comparator.comparing(BigDecimal::new) : Comparator.naturalOrder();
        Map<String, Integer> rows = new TreeMap<>(order);
        for (int i = 0; i < canonical.size(); i++) {
            rows.merge(canonical.get(i), rowsBySpelling[i], Integer::sum);
        }
        List<String> names = List.copyOf(rows.keySet());
        requireClasses(names, Arrays.stream(rowsBySpelling).sum(), numeric, column);

        List<String> notes = new ArrayList<>();
        List<String> lone = rows.entrySet().stream()
                .filter(entry -> entry.getValue() == 1)
                .map(Map.Entry::getKey)
                .toList();
        if (!lone.isEmpty()) {
            notes.add("These classes have one row each, so check their spelling: " + Excerpt.of(lone) + ".");
        }
        if (!numeric && names.stream().anyMatch(Numbers::isNumber)) {
            List<String> texts =
                    names.stream().filter(name -> !Numbers.isNumber(name)).toList();
            notes.add("The labels are read as text, since these are not numbers: " + Excerpt.of(texts) + ".");
        }
        List<Integer> bySpelling = canonical.stream()
                .map(name -> Collections.binarySearch(names, name, order))
                .toList();
        return new Classes(names, bySpelling, notes);
    }

    int indexOf(ByteBuffer storedRow) {
        return bySpelling.get(RowFile.label(storedRow));
    }

    private static void requireClasses(List<String> names, int rows, boolean numeric, Place column) {
        if (names.size() == 1) {
            throw column.refuse(
                    "there is only one class: every label is " + Excerpt.of(names),
                    "Add rows of another class, or set data.label to another column.");
        }
        String evidence = names.size() + " different values in " + rows + " rows (" + Excerpt.of(names) + ")";
        boolean many = names.size() > GRADES;
        boolean rare = rows < names.size() * ROWS_PER_CLASS;
        if (numeric) {
            boolean fractional = names.stream().anyMatch(name -> name.contains("."));
            if (fractional ? many || rare : many && rare) {
                throw column.refuse(
                        "the label looks continuous, with " + evidence + ", and only classification is supported",
                        CHOOSE_ANOTHER);
            }
        }
        if (rows < names.size() * 2) {
            throw column.refuse("the label looks like an identifier, with " + evidence, CHOOSE_ANOTHER);
        }
    }
}

package dev.assay.dataset.reading;

import java.util.List;
import java.util.SortedMap;

/** Judges whether labels make sense as classes. */
final class Classes {
    static final String CHOOSE_ANOTHER =
            "Set data.label to the column that holds the classes, or group this column's values into classes.";
    /** Up to so many numbers may be grades, such as ratings in half stars. */
    static final int GRADES = 20;
    /** Measurements repeat less often than this, on average, and classes more often. */
    private static final int ROWS_PER_CLASS = 5;

    private Classes() {}

    /** Refuses what cannot be classes, and notes what is doubtful. */
    static void check(SortedMap<String, Integer> rowsByClass, boolean numeric, Place place, Reading reading) {
        List<String> names = List.copyOf(rowsByClass.keySet());
        int rows = rowsByClass.values().stream().mapToInt(Integer::intValue).sum();
        if (names.size() == 1 && !reading.slice()) {
            throw place.refuse(
                    "there is only one class: every label is " + Excerpt.of(names),
                    "Add rows of another class, or set data.label to another column.");
        }
        String evidence = names.size() + " different values in " + rows + " rows (" + Excerpt.of(names) + ")";
        if (numeric && reading.options().task() == null) {
            boolean many = names.size() > GRADES;
            boolean rare = rows < names.size() * ROWS_PER_CLASS;
            if (names.stream().anyMatch(name -> name.contains(".")) ? many || rare : many && rare) {
                throw place.refuse(
                        "the label looks continuous, with " + evidence,
                        "Set data.task to regression or to classification, or set data.label to another column.");
            }
            if (many) {
                reading.note("Took the label's " + names.size()
                        + " numbers as classes. If they are a quantity, set data.task to regression.");
            }
        }
        if (rows < names.size() * 2) {
            throw place.refuse("the label looks like an identifier, with " + evidence, CHOOSE_ANOTHER);
        }
        List<String> lone = names.stream()
                .filter(name -> rowsByClass.getOrDefault(name, 0) == 1)
                .toList();
        if (!lone.isEmpty()) {
            reading.note("These classes have one row each, so check their spelling: " + Excerpt.of(lone) + ".");
        }
        if (!numeric && names.stream().anyMatch(Numbers::isNumber)) {
            List<String> texts =
                    names.stream().filter(name -> !Numbers.isNumber(name)).toList();
            reading.note("The labels are read as text, since these are not numbers: " + Excerpt.of(texts) + ".");
        }
    }
}

package dev.assay.dataset.reading;

import dev.assay.dataset.InvalidDataException;
import dev.assay.workflow.spec.ReadingOptions.Task;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongFunction;

/** Collects labels while the rows stream by. Which are one class, and whether they are classes, is known at the end. */
final class Labels {
    private final Place whole;
    private final LongFunction<Place> places;
    private final Reading reading;
    private final Map<String, Spelling> spellings = new LinkedHashMap<>();
    private boolean numeric = true;
    private boolean fractional;
    private boolean overflowed;

    /** A label as it is written, with the line on which it is first seen. */
    private static final class Spelling {
        private final String name;
        private final long line;
        private int rows;

        Spelling(String name, long line) {
            this.name = name;
            this.line = line;
        }
    }

    /** The places are those of one label, by its line. */
    Labels(Place whole, LongFunction<Place> places, Reading reading) {
        this.whole = whole;
        this.places = places;
        this.reading = reading;
    }

    void add(String text, long line) {
        Spelling spelling = spellings.get(text);
        if (spelling == null) {
            spelling = admit(text, line);
        }
        spelling.rows++;
    }

    boolean areNumbers() {
        return numeric;
    }

    /**
     * Decides between classes and a quantity.
     *
     * @param certain whether it is more than a guess that these values are the label
     */
    Target target(boolean certain) {
        Task task = reading.options().task();
        if (task == Task.REGRESSION) {
            if (spellings.keySet().stream()
                            .map(Numbers::exactValue)
                            .distinct()
                            .limit(2)
                            .count()
                    < 2) {
                throw whole.refuse("every label is the same", "Set data.label to another column.");
            }
            return Target.quantity(whole);
        }
        if (task == null && certain && numeric && fractional && spellings.size() > Classes.GRADES) {
            reading.note("The label is continuous, so the task is regression. Set data.task to choose.");
            return Target.quantity(whole);
        }
        if (overflowed) {
            throw tooMany(whole);
        }
        if (!numeric) {
            requireNoLookalikes();
        }
        Comparator<String> order = numeric ? Comparator.comparing(BigDecimal::new) : Comparator.naturalOrder();
        SortedMap<String, Integer> rows = new TreeMap<>(order);
        spellings.values().forEach(spelling -> rows.merge(className(spelling), spelling.rows, Integer::sum));
        Classes.check(rows, numeric, whole, reading);
        List<String> names = List.copyOf(rows.keySet());
        Map<String, Integer> indices = new HashMap<>();
        spellings.forEach(
                (text, spelling) -> indices.put(text, Collections.binarySearch(names, className(spelling), order)));
        return new Target(names, indices, whole);
    }

    private String className(Spelling spelling) {
        return numeric ? Numbers.exactValue(spelling.name).toPlainString() : spelling.name;
    }

    private Spelling admit(String text, long line) {
        boolean number = Numbers.isNumber(text);
        Spelling spelling = new Spelling(number ? text : name(text, places.apply(line)), line);
        numeric &= number;
        fractional = fractional || (number && Numbers.exactValue(text).scale() > 0);
        overflowed |= spellings.size() == Limits.CLASSES;
        if (!overflowed) {
            spellings.put(text, spelling);
        } else if (!numeric) {
            throw tooMany(places.apply(line));
        }
        return spelling;
    }

    private String name(String text, Place place) {
        if (reading.options().task() == Task.REGRESSION) {
            throw place.refuse(
                    "the label " + Excerpt.of(text) + " is not a plain number, and data.task is regression",
                    "Correct it, list it in data.missing, or set data.decimal if it has thousands separators.");
        }
        // Two stray quotes make one label of all the rows between them.
        if (text.contains("\n") || text.contains("\r")) {
            throw place.refuse(
                    "the label " + Excerpt.of(text) + " runs over several lines",
                    "Remove the line break, or the stray quote before it.");
        }
        return Names.checked(text, place);
    }

    private static InvalidDataException tooMany(Place place) {
        return place.refuse(
                "there are more labels than the limit of " + Limits.CLASSES
                        + " classes, so they look continuous or like identifiers",
                Classes.CHOOSE_ANOTHER + " For a quantity, set data.task to regression.");
    }

    /** Merging "Cat" and "cat." would be a guess, and so would training on them as two classes. */
    private void requireNoLookalikes() {
        Map<String, Spelling> byLook = new HashMap<>();
        for (Spelling spelling : spellings.values()) {
            Spelling other = byLook.putIfAbsent(Names.look(spelling.name), spelling);
            if (other != null && !other.name.equals(spelling.name)) {
                throw places.apply(spelling.line)
                        .refuse(
                                "the label " + Excerpt.of(spelling.name) + " looks like another spelling of "
                                        + Excerpt.of(other.name) + " on line " + other.line,
                                "Spell them alike, or give them clearly different names if they are two classes.");
            }
        }
    }
}

package dev.assay.dataset.rows;

import static java.util.Comparator.comparing;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Functions;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.assay.dataset.Fault;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.files.WrittenNumbers;
import dev.assay.workflow.spec.ReadingOptions.Task;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Collects labels while the rows stream by. Which are one class, and whether they are classes, is known at the end. */
public final class Labels {
    private static final String CHOOSE_ANOTHER =
            "Set data.label to the column that holds the classes, or group this column's values into classes.";
    /** Up to so many numbers may be grades, such as ratings in half stars. */
    private static final int GRADES = 20;
    /** Measurements repeat less often than this, on average, and classes more often. */
    private static final int ROWS_PER_CLASS = 5;

    private final Place whole;
    private final LongFunction<Place> places;
    private final RowCollector collector;
    private final @Nullable Task task;
    private final Map<String, Spelling> spellings = new LinkedHashMap<>();
    private final Multiset<String> rowsBySpelling = HashMultiset.create();
    private boolean numeric = true;
    private boolean fractional;
    private boolean overflowed;

    /** A label's name, with the line on which it is first seen. */
    private record Spelling(String name, long line, LongFunction<Place> places) {}

    /** The places are those of one label, by its line. */
    public Labels(Place whole, LongFunction<Place> places, RowCollector collector) {
        this.whole = whole;
        this.places = places;
        this.collector = collector;
        this.task = collector.source().options().task();
    }

    public void add(String text, long line) {
        add(text, line, places);
    }

    /** For labels from several files, each with places of its own. */
    public void add(String text, long line, LongFunction<Place> places) {
        if (!spellings.containsKey(text)) {
            boolean number = WrittenNumbers.isNumber(text);
            Spelling spelling = new Spelling(number ? text : name(text, places.apply(line)), line, places);
            numeric &= number;
            fractional =
                    fractional || (number && WrittenNumbers.exactValue(text).scale() > 0);
            overflowed |= spellings.size() == DataLimits.CLASSES;
            if (overflowed && !numeric) {
                throw tooMany(places.apply(line));
            }
            if (overflowed) {
                return;
            }
            spellings.put(text, spelling);
        }
        rowsBySpelling.add(text);
    }

    public boolean areNumbers() {
        return numeric;
    }

    /** Decides between classes and a quantity. It is certain if it is more than a guess that these are the label. */
    public Target target(boolean certain) {
        boolean continuous = task == null && certain && numeric && fractional && spellings.size() > GRADES;
        if (continuous) {
            collector.note("The label is continuous, so the task is regression. Set data.task to choose.");
        }
        if (task == Task.REGRESSION
                && spellings.keySet().stream().map(Names::look).collect(toSet()).size() < 2) {
            throw whole.refuse(Fault.CONSTANT_LABEL, "Set data.label to another column.");
        }
        if (continuous || task == Task.REGRESSION) {
            return new Target(List.of(), Map.of(), whole);
        }
        if (overflowed) {
            throw tooMany(whole);
        }
        if (!numeric) {
            requireNoLookalikes();
        }
        Map<String, String> classOf =
                Maps.transformValues(spellings, spelling -> numeric ? Names.look(spelling.name) : spelling.name);
        Multiset<String> rows =
                TreeMultiset.create(numeric ? comparing(BigDecimal::new) : Comparator.<String>naturalOrder());
        classOf.forEach((text, name) -> rows.add(name, rowsBySpelling.count(text)));
        List<String> names = List.copyOf(rows.elementSet());
        judge(names, rows);
        Map<String, Integer> indices = Maps.transformValues(classOf, Functions.forMap(Names.indices(names)));
        return new Target(names, Map.copyOf(indices), whole);
    }

    /** Refuses what cannot be classes, and notes what is doubtful. */
    private void judge(List<String> names, Multiset<String> rows) {
        if (names.size() == 1 && !collector.isPartial()) {
            throw whole.refuse(
                    "there is only one class: every label is " + Excerpt.of(names),
                    "Add rows of another class, or set data.label to another column.");
        }
        String evidence = names.size() + " different values in " + rows.size() + " rows (" + Excerpt.of(names) + ")";
        if (numeric && task == null) {
            boolean many = names.size() > GRADES;
            boolean rare = rows.size() < names.size() * ROWS_PER_CLASS;
            if (fractional ? many || rare : many && rare) {
                throw whole.refuse(
                        Fault.CONTINUOUS_LABEL,
                        "the label looks continuous, with " + evidence,
                        "Set data.task to regression or to classification, or set data.label to another column.");
            }
            if (many) {
                collector.note("Took the label's " + names.size()
                        + " numbers as classes. If they are a quantity, set data.task to regression.");
            }
        }
        if (rows.size() < names.size() * 2) {
            throw whole.refuse(
                    Fault.IDENTIFIER_LABEL,
                    "the label looks like an identifier, with " + evidence,
                    CHOOSE_ANOTHER + " For a quantity, set data.task to regression.");
        }
        List<String> lone = names.stream().filter(name -> rows.count(name) == 1).toList();
        if (!lone.isEmpty()) {
            collector.note("These classes have one row each, so check their spelling: " + Excerpt.of(lone) + ".");
        }
        List<String> texts =
                names.stream().filter(not(WrittenNumbers::isNumber)).toList();
        if (!numeric && texts.size() < names.size()) {
            collector.note("The labels are read as text, since these are not numbers: " + Excerpt.of(texts) + ".");
        }
    }

    private String name(String text, Place place) {
        if (task == Task.REGRESSION) {
            throw place.refuse(
                    Fault.NOT_A_NUMBER,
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
                Fault.TOO_MANY_LABELS,
                "there are more labels than the limit of " + DataLimits.CLASSES
                        + " classes, so they look continuous or like identifiers",
                CHOOSE_ANOTHER + " For a quantity, set data.task to regression.");
    }

    /** Merging "Cat" and "cat." would be a guess, and so would training on them as two classes. */
    private void requireNoLookalikes() {
        Map<String, Spelling> byLook = new HashMap<>();
        for (Spelling spelling : spellings.values()) {
            Spelling other = byLook.putIfAbsent(Names.look(spelling.name), spelling);
            if (other != null && !other.name.equals(spelling.name)) {
                Place place = spelling.places.apply(spelling.line);
                String first = other.places.equals(places)
                        ? "on line " + other.line
                        : "in " + other.places.apply(other.line).words();
                throw place.refuse(
                        Fault.LOOKALIKE,
                        "the label " + Excerpt.of(spelling.name) + " looks like another spelling of "
                                + Excerpt.of(other.name) + " " + first,
                        "Spell them alike, or give them clearly different names if they are two classes.");
            }
        }
    }
}

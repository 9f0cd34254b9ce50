package dev.assay.dataset.reading;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Collects a label column's spellings while the rows stream by. Which are one class is known only at the end. */
final class Labels {
    private final Place file;
    private final Header.Column column;
    private final Map<String, Integer> numbering = new HashMap<>();
    private final List<Spelling> spellings = new ArrayList<>();
    private final int[] rows = new int[Limits.CLASSES];

    /** A label as it is written, and the line on which it is first seen. */
    record Spelling(String text, long line) {}

    Labels(Place file, Header.Column column) {
        this.file = file;
        this.column = column;
    }

    /** Counts a row's label, and returns the number of its spelling. */
    int add(Row row) {
        int number = numbering.computeIfAbsent(row.cells().get(column.index()), text -> admit(text, row.line()));
        rows[number]++;
        return number;
    }

    Classes classes(DecimalMark decimalMark) {
        boolean numeric = spellings.stream().allMatch(spelling -> Numbers.isNumber(spelling.text()));
        if (numeric) {
            spellings.forEach(spelling -> decimalMark.observe(spelling.text(), spelling.line(), column));
        } else {
            requireNoLookalikes();
        }
        return Classes.of(spellings.stream().map(Spelling::text).toList(), rows, numeric, column.in(file));
    }

    private int admit(String text, long line) {
        Place place = column.in(file.line(line));
        if (Numbers.isMissing(text)) {
            throw place.refuse(
                    "the label is missing" + (text.isEmpty() ? "" : " (" + Excerpt.of(text) + ")"),
                    "Fill it in or remove the row. If it is a class, give it another name.");
        }
        // Two stray quotes make one label of all the rows between them.
        if (text.contains("\n") || text.contains("\r")) {
            throw place.refuse(
                    "the label " + Excerpt.of(text) + " runs over several lines",
                    "Remove the line break, or the stray quote before it.");
        }
        String name = Names.checked(text, place);
        if (name.equals(column.name()) && name.length() > 1) {
            throw place.refuse(
                    "the label is the same as its column's name, so the table seems to have no header",
                    "Add a row of column names, or rename the column.");
        }
        if (spellings.size() == Limits.CLASSES) {
            throw place.refuse(
                    "there are more labels than the limit of " + Limits.CLASSES
                            + " classes, so the column looks continuous or like identifiers",
                    Classes.CHOOSE_ANOTHER);
        }
        spellings.add(new Spelling(name, line));
        return spellings.size() - 1;
    }

    /** Merging "Cat" and "cat." would be a guess, and so would training on them as two classes. */
    private void requireNoLookalikes() {
        Map<String, Spelling> byLook = new HashMap<>();
        for (Spelling spelling : spellings) {
            Spelling other = byLook.putIfAbsent(look(spelling.text()), spelling);
            if (other != null && !other.text().equals(spelling.text())) {
                throw column.in(file.line(spelling.line()))
                        .refuse(
                                "the label " + Excerpt.of(spelling.text()) + " looks like another spelling of "
                                        + Excerpt.of(other.text()) + " on line " + other.line(),
                                "Spell them alike, or give them clearly different names if they are two classes.");
            }
        }
    }

    /** Single letters keep their case, since "a" and "A" are two classes of handwriting. */
    private static String look(String label) {
        if (Numbers.isNumber(label)) {
            return Numbers.exactValue(label).toPlainString();
        }
        if (label.length() == 1) {
            return label;
        }
        String folded = Normalizer.normalize(label, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
        return folded.endsWith(".") ? folded.substring(0, folded.length() - 1) : folded;
    }
}

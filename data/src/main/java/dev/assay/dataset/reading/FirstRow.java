package dev.assay.dataset.reading;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Tells whether a table's first row is a header or data, by comparing it with the rows below. */
final class FirstRow {
    private final Row row;
    private final BitSet recurring = new BitSet();

    FirstRow(Row row) {
        this.row = row;
    }

    void compare(Row below) {
        if (!below.cells().equals(row.cells())) {
            IntStream.range(0, Math.min(row.width(), below.width()))
                    .filter(index -> row.cells().get(index).equals(below.cells().get(index)))
                    .forEach(recurring::set);
        }
    }

    /** The known names are those that columns are expected to have. */
    boolean isHeader(List<String> knownNames, Place file) {
        List<Integer> words =
                IntStream.range(0, row.width()).filter(this::isWord).boxed().toList();
        List<String> unique = words.stream()
                .filter(index -> !recurring.get(index))
                .map(index -> Names.normalise(row.cells().get(index)))
                .toList();
        if (unique.stream().anyMatch(name -> knownNames.stream().anyMatch(name::equalsIgnoreCase))) {
            return true;
        }
        if (unique.isEmpty() && (!words.isEmpty() || !ascends())) {
            return false;
        }
        if (row.numbers() == 0 && unique.size() * 2 >= words.size()) {
            return true;
        }
        throw file.line(row.line())
                .refuse(
                        "it is not clear whether the table has a header: its first row could be names or data",
                        "Set data.header to true or false.");
    }

    private boolean isWord(int index) {
        String cell = row.cells().get(index);
        return !Numbers.isMissing(cell) && !Numbers.isNumber(cell) && WrittenDate.of(cell) == null;
    }

    /** Numbers that name columns count upwards, as positions, years and wavelengths do. */
    private boolean ascends() {
        double[] numbers = row.cells().stream()
                .filter(Numbers::isNumber)
                .mapToDouble(Numbers::value)
                .toArray();
        return numbers.length > 1 && IntStream.range(1, numbers.length).allMatch(i -> numbers[i - 1] < numbers[i]);
    }
}

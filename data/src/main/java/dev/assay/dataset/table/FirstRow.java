package dev.assay.dataset.table;

import static dev.assay.dataset.files.WrittenNumbers.isNumber;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import dev.assay.dataset.Fault;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.files.WrittenNumbers;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Tells whether a table's first row is a header or data, by comparing it with the rows below. */
final class FirstRow {
    private static final int COMPARED_TO_GUESS = 100;
    private static final int COMPARED_TO_PROVE = 1000;

    private FirstRow() {}

    /** The known names are those that columns are expected to have. */
    static boolean isHeader(Row row, RowReader reader, List<String> knownNames) {
        List<String> cells = row.cells().subList(0, row.width());
        BitSet recurring = new BitSet();
        reader.read(row.line() + 1, COMPARED_TO_GUESS, below -> {
            if (!below.cells().equals(row.cells())) {
                IntStream.range(0, Math.min(cells.size(), below.width()))
                        .filter(i -> cells.get(i).equals(below.cells().get(i)))
                        .forEach(recurring::set);
            }
        });
        long words = cells.stream().filter(FirstRow::isText).count();
        List<String> unique = IntStream.range(0, cells.size())
                .filter(i -> isText(cells.get(i)) && !recurring.get(i))
                .mapToObj(i -> Names.normalise(cells.get(i)))
                .toList();
        if (knownNames.stream()
                .map(Names::normalise)
                .anyMatch(name -> unique.stream().anyMatch(name::equalsIgnoreCase))) {
            return true;
        }
        if (unique.isEmpty() && (words > 0 || !ascends(cells))) {
            return false;
        }
        if (row.numbers() == 0 && unique.size() * 2L >= words) {
            return true;
        }
        Place place = reader.place().line(row.line());
        throw place.refuse(
                Fault.UNCLEAR_HEADER,
                "it is not clear whether the table has a header: its first row could be names or data",
                "Set data.header to true or false.");
    }

    /**
     * Whether a header is surely names, so that it may leave the machine. This is stricter than {@link #isHeader}, and
     * deaf to the options with which somebody else could pass a row of data off as one.
     */
    static boolean isSurelyNames(SeparatedTable table) {
        List<String> names = Lists.transform(table.header().columns(), Column::name);
        int[] quantitiesOverWords = new int[names.size()];
        BitSet recurring = new BitSet();
        table.reader().read(table.header().row().line() + 1, COMPARED_TO_PROVE, row -> {
            for (int i = 0; i < Math.min(names.size(), row.cells().size()); i++) {
                String cell = row.cells().get(i);
                quantitiesOverWords[i] += isQuantity(cell) ? 1 : isWord(cell) ? -1 : 0;
                if (isWord(cell) && cell.equals(names.get(i))) {
                    recurring.set(i);
                }
            }
        });
        List<String> aboveQuantities = IntStream.range(0, names.size())
                .filter(i -> quantitiesOverWords[i] > 0 && !names.get(i).isEmpty())
                .mapToObj(names::get)
                .toList();
        if (aboveQuantities.isEmpty()) {
            return recurring.isEmpty() && names.stream().noneMatch(FirstRow::isQuantity);
        }
        return aboveQuantities.stream().filter(FirstRow::isWord).count() * 2 > aboveQuantities.size();
    }

    private static boolean isText(String cell) {
        return !WrittenNumbers.isMissing(cell) && !isNumber(cell) && WrittenDate.of(cell) == null;
    }

    private static boolean isWord(String cell) {
        return isText(cell) && !WrittenNumbers.isDressed(cell);
    }

    private static boolean isQuantity(String cell) {
        return !WrittenNumbers.isMissing(cell) && !isWord(cell);
    }

    /** Numbers that name columns count upwards, as positions, years and wavelengths do. */
    private static boolean ascends(List<String> cells) {
        List<Double> numbers = cells.stream()
                .filter(WrittenNumbers::isNumber)
                .map(WrittenNumbers::value)
                .toList();
        return numbers.size() > 1 && Comparators.isInStrictOrder(numbers, Comparator.naturalOrder());
    }
}

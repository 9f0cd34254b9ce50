package dev.assay.dataset.reading;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Tells whether a table's first row is surely names, so that it may leave the machine. It is stricter than
 * {@link FirstRow}, and deaf to the options with which somebody else could pass a row of data off as a header.
 */
final class HeaderProof {
    private static final int ROWS_COMPARED = 1000;

    private HeaderProof() {}

    static boolean holds(Table table) {
        List<String> names =
                table.header().columns().stream().map(Header.Column::name).toList();
        int[] quantities = new int[names.size()];
        int[] words = new int[names.size()];
        boolean recurs = false;
        try (RowReader reader = new RowReader(table.text(), table.layout().separator())) {
            reader.skipTo(table.layout().firstLine());
            Row row = reader.next();
            for (int read = 0; row != null && read < ROWS_COMPARED; read++, row = reader.next()) {
                for (int i = 0; i < Math.min(names.size(), row.cells().size()); i++) {
                    String cell = row.cells().get(i);
                    quantities[i] += isQuantity(cell) ? 1 : 0;
                    words[i] += isWord(cell) ? 1 : 0;
                    recurs |= isWord(cell) && cell.equals(names.get(i));
                }
            }
        }
        List<String> aboveQuantities = IntStream.range(0, names.size())
                .filter(i -> quantities[i] > words[i])
                .mapToObj(names::get)
                .filter(name -> !name.isEmpty())
                .toList();
        if (aboveQuantities.isEmpty()) {
            return !recurs && names.stream().noneMatch(HeaderProof::isQuantity);
        }
        return aboveQuantities.stream().filter(HeaderProof::isWord).count() * 2 > aboveQuantities.size();
    }

    private static boolean isQuantity(String cell) {
        return Numbers.isNumber(cell) || Numbers.isDressed(cell) || WrittenDate.of(cell) != null;
    }

    private static boolean isWord(String cell) {
        return !Numbers.isMissing(cell) && !isQuantity(cell);
    }
}

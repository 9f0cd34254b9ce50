package dev.assay.workflow.host;

import dev.assay.workflow.message.Text;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * What a host says of a dataset that it holds. Nothing checks that it is true, and its columns' names may hold any
 * character.
 *
 * @param columns a table's first columns, with the label among them
 * @param unlistedColumns how many more it has
 * @param inputShape of a row that is no table's
 */
public record HeldDataset(String name, int rows, List<Column> columns, int unlistedColumns, List<Integer> inputShape) {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,62}");

    /** One of a table's columns. */
    public record Column(String name, String type) {
        public Column {
            Objects.requireNonNull(name, "name");
            Objects.requireNonNull(type, "type");
        }
    }

    public HeldDataset {
        requireName(name);
        columns = List.copyOf(columns);
        inputShape = List.copyOf(inputShape);
        if (rows < 1 || unlistedColumns < 0) {
            throw new IllegalArgumentException("a dataset's count is out of range");
        }
    }

    /** Throws {@link IllegalArgumentException} for what cannot name a dataset. */
    public static void requireName(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "a dataset's name is up to 63 letters, digits, dots, dashes and underscores, starting with a letter or digit, not '"
                            + Text.harmless(name) + "'");
        }
    }

    HeldDataset listing(int most) {
        int listed = Math.min(most, columns.size());
        return new HeldDataset(
                name, rows, columns.subList(0, listed), unlistedColumns + columns.size() - listed, inputShape);
    }
}

package dev.assay.dataset.reading;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.InvalidDataException;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.DataSpec;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * What can be said of a dataset before any job names its label or its options. It holds no cell.
 *
 * @param columns a table's types by name, in order; the names are numbers unless the first row is surely a header
 * @param inputShape of a row that is no table's
 */
public record Outline(int rows, Map<String, String> columns, List<Integer> inputShape) {
    private static final DataSpec DETECTED = new DataSpec("", null, null);

    /**
     * Reads all of the dataset.
     *
     * @throws InvalidDataException if it cannot be read, or cannot be a {@link Slice}
     */
    public static Outline of(Path path, Path scratchFolder) {
        if (DatasetReader.source(path, DETECTED) instanceof TableSource) {
            return of(settled(data -> Table.withLabel(path, data.label(), data.reading()), Map.of("header", false)));
        }
        try (Slice slice = settled(data -> Slice.read(path, data, scratchFolder), Map.of("task", "regression"))) {
            return new Outline(
                    slice.rows(),
                    Map.of(),
                    slice.features().isEmpty()
                            ? slice.schema().inputShape()
                            : List.of(slice.features().size()));
        }
    }

    /** What detection leaves open is for a job to say, so the dataset passes if it can be read with this option. */
    private static <T> T settled(Function<DataSpec, T> read, Map<String, Object> option) {
        try {
            return read.apply(DETECTED);
        } catch (InvalidDataException undecided) {
            try {
                return read.apply(DataSpec.parse(
                        Json.MAPPER.<ObjectNode>valueToTree(option).put("path", "held")));
            } catch (InvalidDataException e) {
                undecided.addSuppressed(e);
                throw undecided;
            }
        }
    }

    private static Outline of(Table table) {
        Place place = table.place();
        Cells cells = new Cells(place, table.layout().separator(), null, null);
        List<ColumnSurvey> surveys = ColumnSurvey.of(table.header().columns(), table, cells);
        int[] rows = {0};
        table.forEach(row -> {
            Limits.requireRowsFit(++rows[0], place);
            surveys.forEach(survey -> survey.add(row));
        });
        Limits.requireEnoughRows(rows[0], place);
        boolean named = table.header().written() && HeaderProof.holds(table);
        Map<String, String> columns = new LinkedHashMap<>();
        for (ColumnSurvey survey : surveys) {
            String name = named
                    ? survey.column().name()
                    : Integer.toString(survey.column().index() + 1);
            if (!name.isEmpty()) {
                columns.put(name, type(survey, place));
            }
        }
        return new Outline(rows[0], columns, List.of());
    }

    private static String type(ColumnSurvey survey, Place place) {
        try {
            return survey.kind(place, 0).word();
        } catch (InvalidDataException numbersAndWords) {
            // A job can settle it with data.missing, data.decimal or data.types.
            return "mixed";
        }
    }
}

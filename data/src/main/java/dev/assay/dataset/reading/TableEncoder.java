package dev.assay.dataset.reading;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.Schema;
import dev.assay.dataset.encoding.EncodingDocument;
import dev.assay.dataset.encoding.Feature;
import dev.assay.dataset.encoding.RunningMoments;
import dev.assay.dataset.encoding.Scaling;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/** Fits an encoding to the training rows of stored columns, and packs rows with it. */
final class TableEncoder {
    private TableEncoder() {}

    /** The encoding document gains its columns here. */
    static StoredDataset dataset(
            Reading reading, List<Variable> variables, Target target, HoldOut holdOut, ObjectNode encoding) {
        List<Column> columns = variables.stream().map(Column::new).toList();
        reading.rows().forEach((row, index) -> {
            for (int i = 0; i < columns.size(); i++) {
                columns.get(i).observe(row.getDouble(i * Double.BYTES), holdOut.contains(index));
            }
        });
        List<Feature> features = columns.stream().map(Column::fit).toList();
        long width = features.stream().mapToLong(Feature::width).sum();
        if (width < 1 || width > Limits.ROW_VALUES) {
            throw target.place()
                    .refuse(
                            "the other columns encode to " + width + " inputs, and a row must have from 1 to "
                                    + Limits.ROW_VALUES,
                            "Choose other columns with data.columns.");
        }
        ArrayNode described = encoding.putArray("columns");
        features.forEach(feature -> EncodingDocument.write(feature, described.addObject()));
        StoredDataset.Packing label = target.fit(reading.rows(), holdOut, encoding);
        Schema schema = new Schema(List.of((int) width), Schema.Storage.FLOAT, target.classes(), encoding);
        return StoredDataset.of(reading, schema, holdOut, meaning(variables), (stored, packed) -> {
                    for (int i = 0; i < features.size(); i++) {
                        features.get(i).encode(columns.get(i).renumber(stored.getDouble(i * Double.BYTES)), packed);
                    }
                    label.pack(stored, packed);
                })
                .withVariables(variables);
    }

    private static List<String> meaning(List<Variable> variables) {
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < variables.size(); i++) {
            Variable variable = variables.get(i);
            if (variable.type() != ColumnType.NUMBER) {
                lines.add(
                        i + " " + variable.type() + " " + variable.categories().size());
                variable.categories().forEach(category -> lines.add(Names.look(category)));
            }
        }
        return lines;
    }

    /** What the rows hold in one column. */
    private static final class Column {
        private final Variable variable;
        private final RunningMoments moments = new RunningMoments();
        private final BitSet trainedCategories = new BitSet();
        private final int[] positions;
        private boolean missingInTraining;
        private double least = Double.POSITIVE_INFINITY;
        private double greatest = Double.NEGATIVE_INFINITY;

        Column(Variable variable) {
            this.variable = variable;
            this.positions = new int[variable.categories().size()];
        }

        void observe(double value, boolean heldOut) {
            if (Double.isNaN(value)) {
                missingInTraining |= !heldOut;
                return;
            }
            least = Math.min(least, value);
            greatest = Math.max(greatest, value);
            if (!heldOut && variable.type() == ColumnType.CATEGORY) {
                trainedCategories.set((int) value);
            } else if (!heldOut) {
                moments.add(value);
            }
        }

        Feature fit() {
            if (variable.type() == ColumnType.CATEGORY) {
                List<String> sorted = trainedCategories.stream()
                        .mapToObj(variable.categories()::get)
                        .sorted(Comparator.comparing(Names::look))
                        .toList();
                Arrays.setAll(
                        positions, index -> sorted.indexOf(variable.categories().get(index)));
                return new Feature.OneHot(variable.name(), sorted, missingInTraining);
            }
            Scaling scaling = moments.scaling();
            if (least <= greatest) {
                Limits.requireInReach(scaling, least, variable.place());
                Limits.requireInReach(scaling, greatest, variable.place());
            }
            return new Feature.Scaled(
                    variable.name(), variable.type(), variable.dateOrder(), scaling, missingInTraining);
        }

        /** Categories are stored in the order in which they were met, and encoded in sorted order. */
        double renumber(double stored) {
            return positions.length == 0 || Double.isNaN(stored) ? stored : positions[(int) stored];
        }
    }
}

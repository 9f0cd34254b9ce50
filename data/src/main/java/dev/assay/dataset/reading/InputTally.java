package dev.assay.dataset.reading;

import com.google.common.collect.Streams;
import com.google.common.primitives.Floats;
import dev.assay.dataset.Schema;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.encoding.Feature;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.rows.DataFormat;
import dev.assay.executor.Tensor;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Passes on the rows to predict on, and counts what is unusual in them. */
final class InputTally implements DataFormat.InputVisitor {
    private static final int EXAMPLES = 3;

    private final Schema model;
    private final Encoding encoding;
    private final Function<String, Integer> classes;
    private final BiConsumer<Tensor, Caption> visitor;
    private final List<Counts> columns;
    private final List<String> notes = new ArrayList<>();
    private long rows;
    private long unknownLabels;
    private long farOutRows;

    private static final class Counts {
        private final Set<String> examples = new LinkedHashSet<>();
        private long missing;
        private long unknown;
        private long farOut;
    }

    InputTally(Schema model, BiConsumer<Tensor, Caption> visitor) {
        this.model = model;
        this.visitor = visitor;
        encoding = Encoding.of(model);
        classes = Names.finder(model.classes());
        columns = encoding.features().stream().map(feature -> new Counts()).toList();
    }

    @Override
    public void visit(Tensor inputs, @Nullable String label, @Nullable String image) {
        Integer truth = label == null || model.classes().isEmpty() ? null : classes.apply(Names.normalise(label));
        rows++;
        unknownLabels += truth != null && truth < 0 ? 1 : 0;
        if (encoding.kind() == Encoding.Kind.ARRAY || encoding.isDeep()) {
            float[] values = inputs.toFloats();
            float limit = encoding.isDeep() ? 1 : InputFindings.FAR_OUT;
            farOutRows += Floats.max(values) > limit || Floats.min(values) < -limit ? 1 : 0;
        }
        visitor.accept(inputs, new Caption(image, truth));
    }

    @Override
    public void value(int index, double value, String cell) {
        Feature feature = encoding.features().get(index);
        Counts counts = columns.get(index);
        if (Double.isNaN(value)) {
            counts.missing++;
        } else if (feature.type() != ColumnType.CATEGORY) {
            counts.farOut += Math.abs(feature.scaling().apply(value)) > InputFindings.FAR_OUT ? 1 : 0;
        } else if (value < 0) {
            counts.unknown++;
            if (counts.examples.size() < EXAMPLES) {
                counts.examples.add(cell);
            }
        }
    }

    @Override
    public void note(String note) {
        notes.add(note);
    }

    InputFindings findings() {
        List<String> all = new ArrayList<>(notes);
        if (unknownLabels > 0) {
            all.add(unknownLabels + " of " + rows
                    + " rows have a label that is no class of the model's, and count as wrong.");
        }
        if (farOutRows > 0) {
            all.add(farOutRows + " of " + rows + " rows have a value "
                    + (encoding.isDeep()
                            ? "above the model's white, " + encoding.document().path("divisor")
                            : "over " + InputFindings.FAR_OUT + " standard deviations from the training mean")
                    + ".");
        }
        List<InputFindings.ColumnCounts> unusual = Streams.zip(
                        encoding.features().stream(),
                        columns.stream(),
                        (feature, counts) -> new InputFindings.ColumnCounts(
                                feature.name(),
                                counts.missing,
                                counts.unknown,
                                counts.farOut,
                                List.copyOf(counts.examples),
                                feature.categories()))
                .filter(column -> column.missing() + column.unknown() + column.farOut() > 0)
                .toList();
        return new InputFindings(rows, unusual, all);
    }
}

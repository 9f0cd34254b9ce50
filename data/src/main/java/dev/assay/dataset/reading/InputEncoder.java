package dev.assay.dataset.reading;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Schema;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.image.ImageFormat;
import dev.assay.dataset.rows.Source;
import dev.assay.dataset.table.TableInputs;
import dev.assay.dataset.text.TextFormat;
import dev.assay.executor.Tensor;
import dev.assay.workflow.spec.ReadingOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Applies the encoding that was saved with a model to new raw rows, with the same bits as training had. Each method
 * gives the inputs of one row, and throws {@link InvalidDataException} for a row that does not fit the model.
 */
public final class InputEncoder {
    private static final Place GIVEN = new Place("the row", "");

    private final Encoding encoding;
    private final TableInputs table;

    /** Both are in a {@link Schema}, and in {@code inputs.json}. */
    public InputEncoder(JsonNode encoding, List<Integer> inputShape) {
        this.encoding = Encoding.of(encoding, inputShape);
        this.table = new TableInputs(this.encoding);
    }

    /** Visits the rows of a table's file, however it is saved. Columns are matched by name, and others are ignored. */
    public void table(Path file, ReadingOptions options, Consumer<Tensor> visitor) {
        table.read(Source.of(file, null, options, encoding.kind()), (inputs, label, image) -> visitor.accept(inputs));
    }

    /** One row of a table, as its cells by column name. */
    public Tensor row(Map<String, String> cellsByName) {
        return table.row(cellsByName, GIVEN);
    }

    /** One row of an array, laid out as the training rows were saved. In a table of numbers, NaN is a missing value. */
    public Tensor values(double... values) {
        return encoding.arrayRow(values, GIVEN);
    }

    /** An image file of any size and colour mode. */
    public Tensor image(Path file) {
        return ImageFormat.inputs(file, encoding);
    }

    /** The ids of a text's last characters: as many as the model's context, or fewer if the text is shorter. */
    public Tensor text(String text) {
        long[] ids = TextFormat.ids(text, encoding, GIVEN);
        return Tensor.ofLongs(List.of(ids.length), ids);
    }
}

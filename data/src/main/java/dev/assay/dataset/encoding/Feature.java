package dev.assay.dataset.encoding;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.workflow.spec.ReadingOptions;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import dev.assay.workflow.spec.ReadingOptions.DateOrder;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one column's raw value becomes a model's inputs. A number, or a date as its days since 1970, is scaled, and a
 * missing one becomes the mean. A category has one input for each of the categories.
 *
 * @param marksMissing whether a last input is 1 where the value is missing
 */
public record Feature(
        String name,
        ColumnType type,
        @Nullable DateOrder dateOrder,
        Scaling scaling,
        List<String> categories,
        boolean marksMissing) {
    static Feature read(JsonNode column) {
        return new Feature(
                column.path("name").asText(),
                Encoding.constant(ColumnType.class, column.path("type")),
                column.has("dateOrder") ? Encoding.constant(DateOrder.class, column.get("dateOrder")) : null,
                Scaling.read(column),
                Encoding.texts(column.path("categories")),
                column.path("marksMissing").asBoolean());
    }

    void write(ObjectNode column) {
        column.put("name", name).put("type", ReadingOptions.word(type));
        if (type == ColumnType.CATEGORY) {
            categories.forEach(column.putArray("categories")::add);
        } else {
            scaling.write(column);
        }
        if (dateOrder != null) {
            column.put("dateOrder", ReadingOptions.word(dateOrder));
        }
        column.put("marksMissing", marksMissing);
    }

    /** The number of inputs. */
    public int width() {
        return (type == ColumnType.CATEGORY ? categories.size() : 1) + (marksMissing ? 1 : 0);
    }

    /** Appends the inputs as floats. A missing value is NaN, and a category is its index, or -1 for any other. */
    public void encode(double value, ByteBuffer inputs) {
        if (type != ColumnType.CATEGORY) {
            inputs.putFloat(Double.isNaN(value) ? 0 : scaling.apply(value));
        }
        for (int i = 0; i < categories.size(); i++) {
            inputs.putFloat(i == value ? 1 : 0);
        }
        if (marksMissing) {
            inputs.putFloat(Double.isNaN(value) ? 1 : 0);
        }
    }
}

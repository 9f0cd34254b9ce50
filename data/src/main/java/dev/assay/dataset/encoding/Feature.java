package dev.assay.dataset.encoding;

import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import dev.assay.workflow.spec.ReadingOptions.DateOrder;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How one column's raw value becomes one or more of a model's inputs. */
public sealed interface Feature {
    String name();

    /** The number of inputs. */
    int width();

    /** Appends the inputs as floats. A missing value is NaN. */
    void encode(double value, ByteBuffer inputs);

    /**
     * A number, or a date as its days since 1970. A missing one becomes the mean.
     *
     * @param marksMissing whether a second input is 1 where the value is missing
     */
    record Scaled(String name, ColumnType type, @Nullable DateOrder dateOrder, Scaling scaling, boolean marksMissing)
            implements Feature {
        @Override
        public int width() {
            return marksMissing ? 2 : 1;
        }

        @Override
        public void encode(double value, ByteBuffer inputs) {
            inputs.putFloat(Double.isNaN(value) ? 0 : scaling.apply(value));
            if (marksMissing) {
                inputs.putFloat(Double.isNaN(value) ? 1 : 0);
            }
        }
    }

    /**
     * One input for each category. The value is an index among them, or -1 for any other category.
     *
     * @param marksMissing whether a last input is 1 where the value is missing
     */
    record OneHot(String name, List<String> categories, boolean marksMissing) implements Feature {
        @Override
        public int width() {
            return categories.size() + (marksMissing ? 1 : 0);
        }

        @Override
        public void encode(double value, ByteBuffer inputs) {
            int hot = Double.isNaN(value) ? categories.size() : (int) value;
            for (int i = 0; i < width(); i++) {
                inputs.putFloat(i == hot ? 1 : 0);
            }
        }
    }
}

package dev.assay.site;

import dev.assay.dataset.files.DataLimits;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.ReadingOptions.DateOrder;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a site tells the owner of its rows, so that all sites can encode theirs alike. It holds no row and no extreme.
 *
 * @param leftOutRows those of classes that are too rare to be named, which the site does not use
 * @param label a table's label column or the records' label field, and otherwise empty
 * @param columns a table's other columns
 * @param inputShape of a row that is no table's; for records, their mean length in bytes
 * @param channelsLast how an array's rows are saved
 * @param values of an array's training rows, which share one scaling
 * @param classes none for regression and for records without labels
 * @param target of the training rows' labels, for regression
 * @param divisor of pixels that have 16 bits
 */
public record Survey(
        int version,
        Kind kind,
        int trainingRows,
        int leftOutRows,
        String label,
        List<Column> columns,
        List<Integer> inputShape,
        @Nullable Boolean channelsLast,
        @Nullable Moments values,
        List<String> classes,
        @Nullable Moments target,
        @Nullable Integer divisor) {

    public static final int VERSION = 1;
    /** Of a survey as JSON. */
    public static final int MOST_BYTES = 4 << 20;
    /** The fewest rows that a category, a class or a sum must stand for to be told. */
    static final int CROWD = 5;

    private static final int MOST_AXES = 32;

    /** Named as the kinds of a saved encoding. */
    public enum Kind {
        TABLE,
        PIXELS,
        ARRAY,
        RECORDS
    }

    /** What a column holds. Identifiers and free text are {@code UNUSABLE}. */
    public enum Type {
        NUMBER,
        DATE,
        CATEGORY,
        EMPTY,
        UNUSABLE
    }

    /**
     * One column, over the training rows.
     *
     * @param moments of numbers or dates, unless there are too few
     */
    public record Column(
            String name,
            Type type,
            @Nullable DateOrder dateOrder,
            boolean hasMissing,
            @Nullable Moments moments,
            List<String> categories) {
        public Column {
            requireNames(List.of(name), 1, "columns");
            require(type != null, "a column has no type");
            categories = List.copyOf(categories);
            requireNames(categories, DataLimits.CATEGORIES, "categories");
        }
    }

    public Survey {
        require(version == VERSION, "it is in format " + version + ", not " + VERSION + ". Upgrade the older Assay");
        require(kind != null, "it has no kind");
        require(trainingRows > 0 && leftOutRows >= 0, "a count of rows is out of range");
        columns = List.copyOf(columns);
        inputShape = List.copyOf(inputShape);
        classes = List.copyOf(classes);
        requireNames(label.isEmpty() ? List.of() : List.of(label), 1, "labels");
        requireNames(columns.stream().map(Column::name).toList(), DataLimits.FEATURE_COLUMNS, "columns");
        requireNames(classes, DataLimits.CLASSES, "classes");
        if (kind == Kind.RECORDS && label.isEmpty()) {
            require(classes.isEmpty() && target == null, "it has classes or a target, but no label");
        } else {
            require(classes.isEmpty() == (target != null), "it must have either classes or a target");
        }
        require(
                kind != Kind.RECORDS || (inputShape.size() == 1 && inputShape.get(0) <= DataLimits.RECORD_BYTES),
                "the length of a record is out of range");
        require(
                columns.isEmpty() == (kind != Kind.TABLE)
                        && inputShape.isEmpty() == (kind == Kind.TABLE)
                        && (values != null) == (kind == Kind.ARRAY),
                "its parts do not suit its kind");
        require(
                inputShape.size() <= MOST_AXES
                        && inputShape.stream().allMatch(side -> side > 0)
                        && inputShape.stream().mapToDouble(side -> side).reduce(1, (a, b) -> a * b)
                                <= DataLimits.ROW_VALUES,
                "the shape of a row is out of range");
        require(
                divisor == null || (kind == Kind.PIXELS && divisor > 0 && divisor <= 0xffff),
                "the divisor of its pixels is out of range");
        for (Column column : columns) {
            require(
                    column.moments() == null || column.moments().count() <= trainingRows,
                    "a column has more values than there are rows");
        }
    }

    /**
     * Reads what a host sent, which may be anything.
     *
     * @throws IllegalArgumentException if it is no survey, or is out of bounds
     */
    public static Survey parse(byte[] json) {
        require(json.length <= MOST_BYTES, "it is over the limit of " + MOST_BYTES + " bytes");
        Survey survey;
        try {
            survey = Json.MAPPER.readValue(json, Survey.class);
        } catch (IOException e) {
            throw e.getCause() instanceof Malformed malformed
                    ? malformed
                    : new IllegalArgumentException("the survey is malformed: it is not the JSON of one", e);
        }
        require(survey != null, "it is empty");
        return survey;
    }

    private static void requireNames(List<String> names, int most, String what) {
        require(names.size() <= most, "it has more " + what + " than the limit of " + most);
        require(new HashSet<>(names).size() == names.size(), "two " + what + " have one name");
        require(
                names.stream()
                        .allMatch(name -> !name.isEmpty()
                                && name.length() <= DataLimits.NAME_CHARACTERS
                                && name.chars().noneMatch(Character::isISOControl)),
                "a name among its " + what + " is empty, too long or has a control character");
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw new Malformed(problem);
        }
    }

    /** Its message quotes nothing of the survey. */
    private static final class Malformed extends IllegalArgumentException {
        private static final long serialVersionUID = 1L;

        Malformed(String problem) {
            super("the survey is malformed: " + problem);
        }
    }
}

package dev.assay.executor.layers;

import dev.assay.executor.InvalidModelException;
import dev.assay.executor.Spelling;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the list as the job file wrote it. It reads the options and words their mistakes.
 *
 * @param argument what follows the name: nothing, a map of options, or one value that is short for the first option
 */
record LayerEntry(int index, String name, @Nullable Object argument) {
    static LayerEntry of(int index, @Nullable Object written) {
        if (written instanceof String name) {
            return new LayerEntry(index, name, null);
        }
        if (written instanceof Map<?, ?> map && map.size() == 1) {
            Map.Entry<?, ?> only = map.entrySet().iterator().next();
            return new LayerEntry(index, String.valueOf(only.getKey()), only.getValue());
        }
        throw new InvalidModelException(
                placeOf(index),
                "A layer is a name or a map with one key, not " + describe(written)
                        + ". Write it like relu or {linear: 10}, with any options indented under the name.");
    }

    static String placeOf(int index) {
        return "model.layers[" + index + "]";
    }

    static String describe(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return "a map with the keys " + map.keySet();
        }
        if (value instanceof List<?>) {
            return "a list";
        }
        if (value instanceof String) {
            return "the text '" + value + "'";
        }
        return value == null ? "nothing" : value.toString();
    }

    /** The name of one of this layer's tensors. */
    String tensor(String suffix) {
        return index + "." + suffix;
    }

    /** Refuses every option but these. */
    void allow(String... known) {
        if (argument instanceof Map<?, ?> options) {
            for (Object key : options.keySet()) {
                String option = String.valueOf(key);
                if (!List.of(known).contains(option)) {
                    String wayOut = known.length == 0
                            ? "It takes none: write just '" + name + "'."
                            : Spelling.suggest(option, List.of(known));
                    throw mistake(option, name + " has no option '" + option + "'. " + wayOut);
                }
            }
        } else if (argument != null && known.length == 0) {
            throw mistake(name + " takes no value, but has " + describe(argument) + ". Write just '" + name + "'.");
        }
    }

    /** Refuses an entry that lacks one of the options. */
    void require(String example, String... options) {
        for (int i = 0; i < options.length; i++) {
            if ((i == 0 ? first(options[i]) : named(options[i])) == null) {
                throw mistake(options[i], name + " needs '" + options[i] + "'. Write it like " + example + ".");
            }
        }
    }

    /** The option that a lone value is short for: a whole number from 1. */
    int leadingCount(String option, int maximum) {
        return whole(option, first(option), 1, maximum);
    }

    int count(String option, int minimum, int maximum) {
        return whole(option, named(option), minimum, maximum);
    }

    int count(String option, int minimum, int maximum, int fallback) {
        return named(option) == null ? fallback : count(option, minimum, maximum);
    }

    /** The option that a lone value is short for: a probability below 1. */
    double leadingProbability(String option, double fallback) {
        Object value = first(option);
        if (value == null) {
            return fallback;
        }
        if (value instanceof Number number && number.doubleValue() >= 0 && number.doubleValue() < 1) {
            return number.doubleValue();
        }
        throw wrongValue(option, value, "a number from 0 to below 1, such as 0.1");
    }

    boolean flag(String option, boolean fallback) {
        Object value = named(option);
        if (value == null) {
            return fallback;
        }
        if (value instanceof Boolean flag) {
            return flag;
        }
        throw wrongValue(option, value, "true or false");
    }

    InvalidModelException mistake(String problem) {
        return new InvalidModelException(placeOf(index) + "." + name, problem);
    }

    /** Names the option in the place only where the job file has a map to look for it in. */
    InvalidModelException mistake(String option, String problem) {
        return argument instanceof Map<?, ?>
                ? new InvalidModelException(placeOf(index) + "." + name + "." + option, problem)
                : mistake(problem);
    }

    private int whole(String option, @Nullable Object value, int minimum, int maximum) {
        if (value instanceof Number number) {
            double exact = number.doubleValue();
            if (exact == Math.rint(exact) && exact >= minimum && exact <= maximum) {
                return (int) exact;
            }
        }
        throw wrongValue(option, value, "a whole number from " + minimum + " to " + maximum);
    }

    private InvalidModelException wrongValue(String option, @Nullable Object value, String expected) {
        return mistake(option, "'" + option + "' cannot be " + describe(value) + ". Use " + expected + ".");
    }

    private @Nullable Object first(String option) {
        return argument instanceof Map<?, ?> ? named(option) : argument;
    }

    private @Nullable Object named(String option) {
        return argument instanceof Map<?, ?> options ? options.get(option) : null;
    }
}

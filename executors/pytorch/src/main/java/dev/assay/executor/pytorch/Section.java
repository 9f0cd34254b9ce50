package dev.assay.executor.pytorch;

import dev.assay.executor.InvalidModelException;
import dev.assay.executor.Spelling;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import java.util.function.Predicate;

/** Keys and values of a job's {@code model}. Each refusal names its place. */
record Section(String place, Map<String, Object> values) {
    /** Refuses the keys that are neither the owner's to write nor Assay's own. */
    Section only(String executor, List<String> settings, String... own) {
        for (String key : values.keySet()) {
            if (!settings.contains(key) && !List.of(own).contains(key)) {
                throw invalid(
                        key,
                        "The " + executor + " executor has no setting '" + key + "'. "
                                + Spelling.suggest(key, settings));
            }
        }
        return this;
    }

    Optional<String> text(String key) {
        return value(key, String.class, text -> !text.isBlank(), "a text");
    }

    /** The first is the default. */
    String choice(String key, String... choices) {
        String chosen = text(key).orElse(choices[0]);
        if (!List.of(choices).contains(chosen)) {
            throw invalid(key, "There is no '" + chosen + "'. " + Spelling.suggest(chosen, List.of(choices)));
        }
        return chosen;
    }

    Optional<Integer> whole(String key, int least, int most) {
        return value(
                key,
                Integer.class,
                number -> number >= least && number <= most,
                "a whole number from " + least + " to " + most);
    }

    Optional<Double> number(String key, DoublePredicate allowed, String expected) {
        return value(key, Number.class, number -> allowed.test(number.doubleValue()), expected)
                .map(Number::doubleValue);
    }

    boolean flag(String key) {
        return value(key, Boolean.class, any -> true, "true or false").orElse(false);
    }

    List<String> texts(String key) {
        List<?> given = value(
                        key,
                        List.class,
                        list -> ((List<?>) list).stream().allMatch(String.class::isInstance),
                        "a list of names")
                .orElse(List.of());
        return given.stream().map(String.class::cast).toList();
    }

    /** A key with no value is an empty section, and not a missing one. */
    Optional<Section> section(String key) {
        Map<String, Object> inner = new LinkedHashMap<>();
        Map<?, ?> given =
                value(key, Map.class, any -> true, "keys with values, or {}").orElse(Map.of());
        given.forEach((name, value) -> inner.put(String.valueOf(name), value));
        return values.containsKey(key) ? Optional.of(new Section(place + "." + key, inner)) : Optional.empty();
    }

    Optional<Path> path(String key, Function<String, Path> paths) {
        try {
            return text(key).map(paths);
        } catch (InvalidPathException e) {
            throw invalid(key, "This is no path. Check its characters.");
        }
    }

    InvalidModelException invalid(String key, String problem) {
        return new InvalidModelException(place + "." + key, problem);
    }

    private <T> Optional<T> value(String key, Class<T> type, Predicate<T> allowed, String expected) {
        Object given = values.get(key);
        if (given != null && !(type.isInstance(given) && allowed.test(type.cast(given)))) {
            throw invalid(key, "Expected " + expected + ", found '" + given + "'.");
        }
        return Optional.ofNullable(type.cast(given));
    }
}

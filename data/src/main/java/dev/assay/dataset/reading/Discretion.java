package dev.assay.dataset.reading;

import dev.assay.dataset.InvalidDataException;
import dev.assay.workflow.spec.DataSpec;
import dev.assay.workflow.spec.ReadingOptions;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Retells a reader's refusal to somebody who may see neither the cells nor the files' names. Nothing of the message is
 * copied but the numbers of its line and column: the rest is put together from fixed words and the job's own.
 */
public final class Discretion {
    private static final Pattern POSITION = Pattern.compile(", (line|row|column) \\d{1,10}");
    private static final List<String> CAUSES = List.of(
            "there is no such file or folder",
            "too few rows",
            "the label looks continuous",
            "the label looks like an identifier",
            "the label is missing",
            "every label is the same",
            "there are more labels than the limit",
            "the column has more categories than the limit",
            "no column is left to learn from",
            "it is not clear whether the table has a header",
            "the header is repeated",
            "it changed while it was read",
            Slice.UNPROVEN_HEADER,
            Slice.SEQUENCES);
    private static final List<String> FAULTS_OF_A_VALUE = List.of(
            "is not a plain number",
            "has thousands separators",
            "is ambiguous",
            "looks like another spelling",
            "is too large",
            "is too far from the others");

    private Discretion() {}

    /** The cause, the place and the options that bear on it, as far as they can be told. It ends in a full stop. */
    public static String retell(InvalidDataException refusal, DataSpec data) {
        String message = String.valueOf(refusal.getMessage());
        String position = POSITION.matcher(message.substring(0, Math.max(0, message.indexOf(": "))))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.joining());
        List<String> keys = Stream.concat(Stream.of("label"), ReadingOptions.KEYS.stream())
                .map(key -> "data." + key)
                .filter(message::contains)
                .toList();
        return cause(message, data) + (position.isEmpty() ? "" : " (" + position.substring(2) + ")") + "."
                + (keys.isEmpty() ? "" : " Check " + String.join(", ", keys) + ".");
    }

    private static String cause(String message, DataSpec data) {
        ReadingOptions options = data.reading();
        return Stream.of(
                        Stream.ofNullable(data.label()),
                        options.columns().stream(),
                        options.drop().stream(),
                        options.types().keySet().stream())
                .flatMap(names -> names)
                .map(name -> "has no column " + Excerpt.of(name))
                .filter(message::contains)
                .findFirst()
                .map(words -> "it " + words)
                .or(() -> CAUSES.stream().filter(message::contains).findFirst())
                .or(() -> FAULTS_OF_A_VALUE.stream()
                        .filter(message::contains)
                        .findFirst()
                        .map(fault -> "a value " + fault))
                .orElse("its files are damaged, or do not suit the job's options");
    }
}

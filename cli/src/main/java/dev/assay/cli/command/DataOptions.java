package dev.assay.cli.command;

import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.ReadingOptions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** A flag for each key of a job's {@code data} that says how files are read. The job's own parser checks them. */
final class DataOptions extends TableOptions {
    private static final Pattern KEY = Pattern.compile("(?<![\\w/.-])data\\.([a-z][A-Za-z]+)");

    /** Adds the flags that stand for the keys which a message names. */
    static String withFlags(String message) {
        String flags = KEY.matcher(message)
                .results()
                .map(match -> match.group(1))
                .filter(key -> key.equals("label") || ReadingOptions.KEYS.contains(key))
                .map(key -> "--" + key.replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT))
                .distinct()
                .collect(Collectors.joining(", "));
        return flags.isEmpty() ? message : message + " (Here: " + flags + ".)";
    }

    @Option(
            names = "--label",
            paramLabel = "COLUMN",
            description = "The label's column, by name or number, or its array.")
    void label(String name) {
        section.put("label", name);
    }

    @Option(names = "--task", paramLabel = "TASK", description = "classification or regression.")
    void task(String task) {
        section.put("task", task);
    }

    @Option(names = "--format", paramLabel = "FORMAT", description = "What a text file holds: table or text.")
    void format(String format) {
        section.put("format", format);
    }

    @Option(names = "--columns", split = ",", paramLabel = "COLUMN", description = "Learn from these columns only.")
    void columns(List<String> names) {
        names.forEach(section.putArray("columns")::add);
    }

    @Option(names = "--drop", split = ",", paramLabel = "COLUMN", description = "Leave these columns out.")
    void drop(List<String> names) {
        names.forEach(section.putArray("drop")::add);
    }

    @Option(names = "--types", split = ",", paramLabel = "COLUMN=TYPE", description = "number, category or date.")
    void types(Map<String, String> types) {
        types.forEach(section.putObject("types")::put);
    }

    @Option(names = "--date-order", paramLabel = "ORDER", description = "dmy, mdy or ymd.")
    void dateOrder(String order) {
        section.put("dateOrder", order);
    }

    @Option(names = "--inputs", paramLabel = "ARRAY", description = "The NumPy array that holds the inputs.")
    void inputs(String name) {
        section.put("inputs", name);
    }

    @Option(names = "--tokens", description = "The NumPy inputs are token ids.")
    void tokens(boolean tokens) {
        section.put("tokens", tokens);
    }

    @Option(
            names = "--vocabulary",
            paramLabel = "N",
            description = "The number of token ids, if not all of them occur.")
    void vocabulary(int size) {
        section.put("vocabulary", size);
    }

    @Option(names = "--context", paramLabel = "N", description = "The characters or tokens in a row (default: 64).")
    void context(int length) {
        section.put("context", length);
    }

    @Option(
            names = "--image-size",
            split = "[x,]",
            splitSynopsisLabel = "x",
            paramLabel = "N",
            description = "One side, or HEIGHTxWIDTH.")
    void imageSize(List<Integer> sides) {
        section.set("imageSize", Json.MAPPER.valueToTree(sides.size() == 1 ? sides.get(0) : sides));
    }

    @Option(names = "--channels", paramLabel = "N", description = "1 for grey or 3 for colour.")
    void channels(int count) {
        section.put("channels", count);
    }
}

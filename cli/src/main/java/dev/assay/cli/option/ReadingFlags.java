package dev.assay.cli.option;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.DataSpec;
import dev.assay.workflow.spec.ReadingOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

/** A flag for each key of a job's {@code data} that says how files are read. The job's own parser checks them. */
public class ReadingFlags {
    private static final Pattern KEY = Pattern.compile("(?<![\\w/.-])data\\.([a-z][A-Za-z]+)");

    private final Map<String, OptionSpec.Builder> declared = new LinkedHashMap<>();
    private final Map<String, OptionSpec> flags = new LinkedHashMap<>();

    /** The flags that say how the files were saved. */
    public ReadingFlags() {
        flag("charset", "NAME", "A text file's character set, such as windows-1250.");
        flag("separator", "MARK", "What separates cells: tab, space, or a punctuation mark.");
        flag("decimal", "MARK", "point or comma. The other then separates thousands.");
        flag("header", "<header>", "Whether the first row names the columns.")
                .type(Boolean.class)
                .negatable(true)
                .fallbackValue("true");
        list("missing", "TEXT", "What marks a missing value, in place of the usual spellings.");
        list("drop", "COLUMN", "Leave these columns out.");
        flag("skipUnreadable", "<skip>", "Leave out the images that cannot be read.")
                .type(Boolean.class);
    }

    /** Those, and the flags that say what to learn from. */
    public static final class All extends ReadingFlags {
        public All() {
            flag("label", "COLUMN", "The label's column, by name or number, or its array.");
            flag("task", "TASK", "classification or regression.");
            flag("format", "FORMAT", "What a text file holds: table, text or records.");
            list("columns", "COLUMN", "Learn from these columns only.");

            list("types", "COLUMN=TYPE", "number, category or date.")
                    .type(Map.class)
                    .auxiliaryTypes(String.class, String.class);
            flag("dateOrder", "ORDER", "dmy, mdy or ymd.");
            flag("inputs", "ARRAY", "The NumPy array that holds the inputs.");
            flag("tokens", "<tokens>", "The NumPy inputs are token ids.").type(Boolean.class);
            flag("vocabulary", "N", "The number of token ids, if not all of them occur.")
                    .type(Integer.class);
            flag("context", "N", "The characters or tokens in a row (default: 64).")
                    .type(Integer.class);
            list("imageSize", "N", "One side, or HEIGHTxWIDTH.")
                    .auxiliaryTypes(Integer.class)
                    .splitRegex("[x,]")
                    .splitRegexSynopsisLabel("x");
            flag("channels", "N", "1 for grey or 3 for colour.").type(Integer.class);
        }
    }

    /** Adds the flags that stand for the keys which a message names. */
    public static String withFlags(String message) {
        String flags = KEY.matcher(message)
                .results()
                .map(match -> match.group(1))
                .filter(key -> key.equals("label") || ReadingOptions.KEYS.contains(key))
                .map(ReadingFlags::name)
                .distinct()
                .collect(Collectors.joining(", "));
        return flags.isEmpty() ? message : message + " (Here: " + flags + ".)";
    }

    public final DataSpec spec() {
        ObjectNode section = Json.MAPPER.createObjectNode().put("path", "given apart");
        flags.forEach((key, flag) -> {
            Object value = flag.getValue();
            if (value != null) {
                section.set(key, Json.MAPPER.valueToTree(value));
            }
        });
        if (section.path("imageSize").size() == 1) {
            section.set("imageSize", section.path("imageSize").get(0));
        }
        return DataSpec.parse(section);
    }

    @Spec
    final void addTo(CommandSpec mixin) {
        declared.forEach((key, flag) -> flags.put(key, flag.build()));
        flags.values().forEach(mixin::addOption);
    }

    final OptionSpec.Builder flag(String key, String label, String help) {
        return declared.computeIfAbsent(
                key,
                first -> OptionSpec.builder(name(key))
                        .type(String.class)
                        .paramLabel(label)
                        .description(help));
    }

    final OptionSpec.Builder list(String key, String label, String help) {
        return flag(key, label, help)
                .type(List.class)
                .auxiliaryTypes(String.class)
                .splitRegex(",");
    }

    private static String name(String key) {
        return "--" + key.replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT);
    }
}

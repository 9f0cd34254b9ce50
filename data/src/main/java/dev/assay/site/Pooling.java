package dev.assay.site;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Schema;
import dev.assay.dataset.Schema.Storage;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.encoding.Feature;
import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.files.WrittenNumbers;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.spec.DataSpec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Makes one schema of the sites' surveys, as if their training rows were one dataset. */
public final class Pooling {
    private Pooling() {}

    /**
     * The schema with which every site encodes its rows.
     *
     * @param notes what was left out, for the user to see
     */
    public record Pooled(Schema schema, List<String> notes) {}

    /**
     * The same surveys and weights give the same schema.
     *
     * @param weights the rows that each site counts for, whatever it claims; each is positive
     * @throws InvalidDataException if the sites' data does not match
     */
    public static Pooled pool(DataSpec spec, SortedMap<HostName, Survey> surveys, Map<HostName, Integer> weights) {
        if (surveys.isEmpty() || surveys.keySet().stream().anyMatch(host -> weights.getOrDefault(host, 0) < 1)) {
            throw new IllegalArgumentException("there must be a site, and a positive weight for each");
        }
        requireAlike(surveys);
        Survey first = surveys.values().iterator().next();
        PooledScaling scaling = new PooledScaling(surveys, weights);
        List<String> notes = new ArrayList<>();
        List<Integer> shape = first.inputShape();
        ObjectNode encoding;
        if (first.kind() == Survey.Kind.TABLE) {
            encoding = Encoding.startTable(first.label(), spec.reading());
            List<Feature> features = new PooledColumns(surveys, scaling).features(notes);
            shape = Encoding.putColumns(features, encoding, new Place("the sites' data", ""));
        } else if (first.kind() == Survey.Kind.RECORDS) {
            encoding = Encoding.startRecords(first.label().isEmpty() ? null : first.label(), spec.reading());
            shape = List.of(meanBytes(surveys, weights));
        } else if (first.divisor() != null) {
            encoding = Encoding.startDeepPixels(surveys.values().stream()
                    .mapToInt(survey -> requireNonNull(survey.divisor()))
                    .max()
                    .orElseThrow());
        } else {
            encoding = Encoding.start(Encoding.Kind.valueOf(first.kind().name()));
            Majority.of(surveys, Survey::channelsLast).ifPresent(last -> encoding.put("channelsLast", last));
        }
        scaling.fit("inputs", Schema.values(shape), surveys, Survey::values)
                .ifPresent(fitted -> fitted.write(encoding));
        scaling.fit(first.label().isEmpty() ? "label" : first.label(), 1, surveys, Survey::target)
                .ifPresent(fitted -> fitted.write(encoding.putObject("target")));
        notes.addAll(scaling.notes());
        surveys.forEach((host, survey) -> {
            if (survey.leftOutRows() > 0) {
                notes.add("Host " + host + " leaves out " + survey.leftOutRows()
                        + " of its rows, whose classes have fewer than " + Survey.CROWD + " rows there.");
            }
        });
        Storage storage =
                switch (first.kind()) {
                    case PIXELS -> first.divisor() == null ? Storage.PIXEL : Storage.FLOAT;
                    case RECORDS -> Storage.RECORD;
                    case TABLE, ARRAY -> Storage.FLOAT;
                };
        List<String> classes = first.classes().isEmpty() ? List.of() : classes(surveys);
        return new Pooled(new Schema(shape, storage, classes, encoding), List.copyOf(notes));
    }

    private static int meanBytes(SortedMap<HostName, Survey> surveys, Map<HostName, Integer> weights) {
        long bytes = 0;
        long rows = 0;
        for (Map.Entry<HostName, Survey> site : surveys.entrySet()) {
            long weight = weights.getOrDefault(site.getKey(), 0);
            bytes += weight * site.getValue().inputShape().get(0);
            rows += weight;
        }
        return (int) ((bytes + rows / 2) / rows);
    }

    private static void requireAlike(SortedMap<HostName, Survey> surveys) {
        Majority.requireAlike(surveys, Pooling::kind, "Give all sites the same kind of data.");
        Majority.requireAlike(
                surveys,
                survey -> survey.kind() == Survey.Kind.RECORDS
                        ? kind(survey)
                        : "has rows of the shape " + survey.inputShape(),
                "Save them in one shape. For folders of images, set data.imageSize and data.channels.");
        Majority.requireAlike(
                surveys,
                survey -> "takes the label from " + label(survey),
                "Give the label one name at all sites, and set data.label to it.");
        Majority.requireAlike(
                surveys,
                survey -> (survey.classes().isEmpty() ? "has a quantity" : "has classes") + inLabel(survey),
                "Set data.task to classification or regression.");
        // A site with both may lie between the others, as 1, 2 and 3+ does.
        if (surveys.values().stream()
                .map(Survey::classes)
                .allMatch(names -> Names.areNumbers(names) || names.stream().noneMatch(WrittenNumbers::isNumber))) {
            Majority.requireAlike(
                    surveys,
                    survey -> (Names.areNumbers(survey.classes()) ? "has numbers" : "has text") + inLabel(survey),
                    "Write the classes alike at all sites.");
        }
    }

    private static String kind(Survey survey) {
        return switch (survey.kind()) {
            case TABLE -> "has a table";
            case PIXELS -> survey.divisor() == null ? "has images" : "has images of 16 bits";
            case ARRAY -> "has arrays of numbers";
            case RECORDS -> "has records";
        };
    }

    private static String label(Survey survey) {
        return Excerpt.of(survey.label().toLowerCase(Locale.ROOT));
    }

    private static String inLabel(Survey survey) {
        return " as its label" + (survey.label().isEmpty() ? "" : " " + label(survey));
    }

    private static List<String> classes(SortedMap<HostName, Survey> surveys) {
        Set<String> classes = new HashSet<>();
        SortedMap<String, SortedMap<HostName, String>> spellings = new TreeMap<>();
        surveys.forEach((host, survey) -> survey.classes().forEach(name -> {
            classes.add(name);
            spellings.computeIfAbsent(Names.look(name), look -> new TreeMap<>()).putIfAbsent(host, name);
        }));
        for (SortedMap<HostName, String> sites : spellings.values()) {
            Majority.requireAlike(sites, name -> "spells a class " + Excerpt.of(name), "Spell it alike at all sites.");
        }
        if (classes.size() < 2) {
            throw new InvalidDataException("the sites have only one class with at least " + Survey.CROWD
                    + " rows at a site. Add rows or a site of another class, or set data.label to another column.");
        }
        if (classes.size() > DataLimits.CLASSES) {
            throw Majority.tooMany(
                    "classes", DataLimits.CLASSES, surveys, Survey::classes, "set data.label to another column.");
        }
        return Names.inClassOrder(classes);
    }
}

package dev.assay.site;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Schema;
import dev.assay.dataset.encoding.EncodingDocument;
import dev.assay.dataset.encoding.Feature;
import dev.assay.dataset.reading.Excerpt;
import dev.assay.dataset.reading.Limits;
import dev.assay.dataset.reading.Names;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.spec.DataSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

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
        Function<HostName, Survey> site = host -> Objects.requireNonNull(surveys.get(host));
        PooledScaling scaling = new PooledScaling(surveys, weights);
        List<String> notes = new ArrayList<>();
        List<Integer> shape = first.inputShape();
        ObjectNode encoding =
                switch (first.kind()) {
                    case TABLE -> EncodingDocument.table(first.label(), spec.reading());
                    case PIXELS -> EncodingDocument.pixels();
                    case ARRAY -> EncodingDocument.start("array");
                };
        if (first.kind() == Survey.Kind.TABLE) {
            shape = List.of(writeColumns(new PooledColumns(surveys, scaling).features(notes), encoding));
        } else if (surveys.values().stream().anyMatch(survey -> survey.channelsLast() != null)) {
            encoding.put(
                    "channelsLast",
                    Majority.of(surveys.values().stream()
                            .flatMap(survey -> Stream.ofNullable(survey.channelsLast()))
                            .toList()));
        }
        scaling.fit(
                        "inputs",
                        shape.stream().reduce(1, Math::multiplyExact),
                        host -> site.apply(host).values())
                .ifPresent(fitted -> EncodingDocument.write(fitted, encoding));
        scaling.fit(
                        first.label().isEmpty() ? "label" : first.label(),
                        1,
                        host -> site.apply(host).target())
                .ifPresent(fitted -> EncodingDocument.write(fitted, encoding.putObject("target")));
        notes.addAll(scaling.notes());
        surveys.forEach((host, survey) -> {
            if (survey.leftOutRows() > 0) {
                notes.add("Host " + host + " leaves out " + survey.leftOutRows()
                        + " of its rows, whose classes have fewer than " + Survey.CROWD + " rows there.");
            }
        });
        Schema.Storage storage = first.kind() == Survey.Kind.PIXELS ? Schema.Storage.PIXEL : Schema.Storage.FLOAT;
        return new Pooled(
                new Schema(shape, storage, first.classes().isEmpty() ? List.of() : classes(surveys), encoding),
                List.copyOf(notes));
    }

    private static void requireAlike(SortedMap<HostName, Survey> surveys) {
        Majority.requireAlike(
                surveys,
                survey -> switch (survey.kind()) {
                    case TABLE -> "has a table";
                    case PIXELS -> "has images";
                    case ARRAY -> "has arrays of numbers";
                },
                "Give all sites the same kind of data.");
        Majority.requireAlike(
                surveys,
                survey -> "has rows of the shape " + survey.inputShape(),
                "Save them in one shape. For folders of images, set data.imageSize and data.channels.");
        Majority.requireAlike(
                surveys,
                survey -> "takes the label from " + Excerpt.of(survey.label().toLowerCase(Locale.ROOT)),
                "Give the label one name at all sites, and set data.label to it.");
        Majority.requireAlike(
                surveys,
                survey -> (survey.classes().isEmpty() ? "has a quantity" : "has classes") + inLabel(survey),
                "Set data.task to classification or regression.");
        // A site with both may lie between the others, as 1, 2 and 3+ does.
        if (surveys.values().stream().noneMatch(Pooling::mixesNumbersAndWords)) {
            Majority.requireAlike(
                    surveys,
                    survey -> (Names.areNumbers(survey.classes()) ? "has numbers" : "has text") + inLabel(survey),
                    "Write the classes alike at all sites.");
        }
    }

    private static String inLabel(Survey survey) {
        return " as its label"
                + (survey.label().isEmpty()
                        ? ""
                        : " " + Excerpt.of(survey.label().toLowerCase(Locale.ROOT)));
    }

    private static boolean mixesNumbersAndWords(Survey survey) {
        return survey.classes().stream()
                        .map(name -> Names.areNumbers(List.of(name)))
                        .distinct()
                        .count()
                > 1;
    }

    /** Returns the number of inputs. */
    private static int writeColumns(List<Feature> features, ObjectNode encoding) {
        long width = features.stream().mapToLong(Feature::width).sum();
        if (width < 1 || width > Limits.ROW_VALUES) {
            throw new InvalidDataException(
                    "the sites' columns encode to " + width + " inputs, and a row must have from 1 to "
                            + Limits.ROW_VALUES + ". Choose other columns with data.columns.");
        }
        ArrayNode columns = encoding.putArray("columns");
        features.forEach(feature -> EncodingDocument.write(feature, columns.addObject()));
        return (int) width;
    }

    private static List<String> classes(SortedMap<HostName, Survey> surveys) {
        Set<String> classes = new HashSet<>();
        SortedMap<String, SortedMap<HostName, String>> spellings = new TreeMap<>();
        surveys.forEach((host, survey) -> survey.classes().forEach(name -> {
            classes.add(name);
            spellings.computeIfAbsent(Names.look(name), look -> new TreeMap<>()).putIfAbsent(host, name);
        }));
        spellings
                .values()
                .forEach(sites -> Majority.requireAlike(
                        sites, name -> "spells a class " + Excerpt.of(name), "Spell it alike at all sites."));
        if (classes.size() < 2) {
            throw new InvalidDataException("the sites have only one class with at least " + Survey.CROWD
                    + " rows at a site. Add rows or a site of another class, or set data.label to another column.");
        }
        if (classes.size() > Limits.CLASSES) {
            HostName most = Collections.max(
                            surveys.entrySet(),
                            Comparator.comparingInt(
                                    site -> site.getValue().classes().size()))
                    .getKey();
            throw new InvalidDataException("together the sites have more classes than the limit of " + Limits.CLASSES
                    + ", and host " + most + " has the most. Group them, or set data.label to another column.");
        }
        return Names.inClassOrder(classes);
    }
}

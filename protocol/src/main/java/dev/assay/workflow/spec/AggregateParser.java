package dev.assay.workflow.spec;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.assay.workflow.spec.Section.Range;
import java.util.List;
import java.util.stream.Stream;

/** Reads a job's {@code aggregate} section. */
final class AggregateParser {
    private static final List<String> SETTINGS =
            List.of("trim", "faulty", "keep", "learningRate", "momentum", "beta1", "beta2", "epsilon");

    private AggregateParser() {}

    static Aggregate parse(Section section, boolean resident) {
        section.allowing(
                Stream.concat(Stream.of("type", "maxWeight"), SETTINGS.stream()).toArray(String[]::new));
        String[] names =
                Stream.of(Aggregate.Type.values()).map(Aggregate.Type::key).toArray(String[]::new);
        String name = section.choice("type", resident ? "trimmedMean" : "mean", names);
        Aggregate.Type type = Stream.of(Aggregate.Type.values())
                .filter(known -> known.key().equals(name))
                .findFirst()
                .orElseThrow();
        section.refuse(
                name,
                SETTINGS.stream().filter(key -> !settingsOf(type).contains(key)).toList());
        if (!resident && section.has("maxWeight")) {
            throw section.invalid(
                    "maxWeight", "is for the sites of data.resident, whose rows nobody can count. Remove it.");
        }
        return read(section, type);
    }

    static Aggregate defaults(Aggregate.Type type) {
        return read(new Section("aggregate", MissingNode.getInstance()), type);
    }

    private static List<String> settingsOf(Aggregate.Type type) {
        return switch (type) {
            case MEAN, MEDIAN -> List.of();
            case TRIMMED_MEAN -> List.of("trim");
            case KRUM -> List.of("faulty", "keep");
            case NESTEROV -> List.of("learningRate", "momentum");
            case ADAM -> List.of("learningRate", "beta1", "beta2", "epsilon");
        };
    }

    private static Aggregate read(Section section, Aggregate.Type type) {
        boolean adam = type == Aggregate.Type.ADAM;
        return new Aggregate(
                type,
                section.number("trim", 0.2, Range.BELOW_HALF),
                section.has("faulty") ? section.whole("faulty", 0, 0, 1_000) : null,
                section.whole("keep", 1, 1, 1_000),
                section.number("learningRate", adam ? 0.01 : 0.7, Range.POSITIVE),
                section.number(adam ? "beta1" : "momentum", 0.9, Range.BELOW_ONE),
                section.number("beta2", 0.99, Range.BELOW_ONE),
                section.number("epsilon", 1e-3, Range.POSITIVE),
                section.number("maxWeight", 2, Range.AT_LEAST_ONE));
    }
}

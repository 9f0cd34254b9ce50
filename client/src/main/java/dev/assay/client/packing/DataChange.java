package dev.assay.client.packing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.dataset.ModelInputs;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How a job's data differs from the data that its first weights were trained on. Tensors can fit while what they stand
 * for does not: the same number of classes in another order, or the same number of other columns.
 *
 * @param meaning the first input or output that stands for something else now
 * @param rescaled whether what was fitted on the training rows, such as a column's mean, has other values
 */
record DataChange(Optional<String> meaning, boolean rescaled) {
    // These say how a file was saved, and lead to the same values.
    private static final Set<String> NOTATION = Set.of("decimal", "missing", "dateOrder");

    static DataChange between(ModelInputs before, ModelInputs now) {
        List<Difference> encoding =
                differences("encoding", before.encoding(), now.encoding()).toList();

        Optional<String> meaning = Stream.concat(
                        differences(
                                "classes",
                                Json.MAPPER.valueToTree(before.classes()),
                                Json.MAPPER.valueToTree(now.classes())),
                        encoding.stream().filter(difference -> !difference.isRefit()))
                .findFirst()
                .map(Difference::words);
        return new DataChange(meaning, encoding.stream().anyMatch(Difference::isRefit));
    }

    private record Difference(String path, JsonNode before, JsonNode now) {
        boolean isRefit() {
            return before.isNumber() && now.isNumber();
        }

        String words() {
            return Text.harmless(path) + " was " + shown(before) + " and is now " + shown(now);
        }

        private static String shown(JsonNode value) {
            return value.isMissingNode() ? "absent" : Text.harmless(value.toString());
        }
    }

    private static Stream<Difference> differences(String path, JsonNode before, JsonNode now) {
        if (before.isObject() && now.isObject()) {
            return Stream.concat(before.propertyStream(), now.propertyStream())
                    .map(Map.Entry::getKey)
                    .distinct()
                    .filter(name -> !NOTATION.contains(name))
                    .flatMap(name -> differences(path + "." + name, before.path(name), now.path(name)));
        }
        if (before.isArray() && now.isArray()) {
            return IntStream.range(0, Math.max(before.size(), now.size()))
                    .boxed()
                    .flatMap(index -> differences(path + "[" + index + "]", before.path(index), now.path(index)));
        }
        return before.equals(now) ? Stream.empty() : Stream.of(new Difference(path, before, now));
    }
}

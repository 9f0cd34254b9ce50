package dev.assay.client.packing;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import dev.assay.client.console.ClientException;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.KeyOverride;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads {@code KEY=VALUE}, where the value is written as in a YAML job file. */
public final class SetOption {
    private static final ObjectMapper YAML = YAMLMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private SetOption() {}

    public static List<KeyOverride> each(List<String> given) {
        return requireDistinct(given.stream().map(one -> parse(one, false)).toList());
    }

    /** For a sweep, whose values stand between commas: one list of overrides for each combination, the last key first to change. */
    public static List<List<KeyOverride>> combinations(List<String> given, int most) {
        List<List<KeyOverride>> choices = new ArrayList<>();
        long count = 1;
        for (KeyOverride all :
                requireDistinct(given.stream().map(one -> parse(one, true)).toList())) {
            if (all.value().isEmpty()
                    || all.value().valueStream().distinct().count()
                            < all.value().size()) {
                throw invalid(all.key(), "takes different values between commas, as in training.seed=1,2,3.");
            }
            choices.add(all.value()
                    .valueStream()
                    .map(value -> new KeyOverride(all.key(), value))
                    .toList());
            count = LongMath.saturatedMultiply(count, all.value().size());
        }
        if (count > most) {
            throw ClientException.badInput(
                    "these values make " + count + " jobs, and a sweep takes " + most + " at most.");
        }
        return Lists.cartesianProduct(choices);
    }

    private static KeyOverride parse(String given, boolean several) {
        int equals = given.indexOf('=');
        if (equals < 0) {
            throw invalid(given, "has no value. Write KEY=VALUE, as in training.rounds=20.");
        }
        String value = given.substring(equals + 1);
        try {
            JsonNode read = YAML.readTree(several ? "[" + value + "]" : value);
            return new KeyOverride(
                    given.substring(0, equals).strip(), read.isMissingNode() ? NullNode.getInstance() : read);
        } catch (JsonProcessingException e) {
            throw invalid(given, "the value is not valid YAML. Put a text in quotes.");
        } catch (InvalidJobException e) {
            throw ClientException.badInput("--set " + Text.harmless(e.getMessage()));
        }
    }

    private static List<KeyOverride> requireDistinct(List<KeyOverride> overrides) {
        Set<String> keys = new HashSet<>();
        for (KeyOverride override : overrides) {
            if (!keys.add(override.key())) {
                throw invalid(override.key(), "is given twice. Keep one.");
            }
        }
        return overrides;
    }

    private static ClientException invalid(String what, String problem) {
        return ClientException.badInput("--set " + Text.harmless(what) + ": " + problem);
    }
}

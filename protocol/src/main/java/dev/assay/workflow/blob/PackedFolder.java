package dev.assay.workflow.blob;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.assay.crypto.Sha256;
import dev.assay.workflow.message.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Some of a model's files. A definition names its folders by their roles, under a key that no executor sees.
 *
 * @param sha256 of the files' names, sizes and hashes, by which machines cache them
 * @param listing missing until the files are in the store
 */
public record PackedFolder(
        Sha256 sha256, long bytes, @Nullable Sealed listing) {
    public static final String KEY = "packedFiles";

    public PackedFolder {
        requireNonNull(sha256, "sha256");
    }

    /** Throws {@link IllegalArgumentException} if they are malformed. */
    public static SortedMap<String, PackedFolder> in(Map<String, Object> definition) {
        Object packed = definition.get(KEY);
        return packed == null ? new TreeMap<>() : Json.MAPPER.convertValue(packed, new TypeReference<>() {});
    }

    public static long bytesIn(Map<String, Object> definition) {
        return in(definition).values().stream().mapToLong(PackedFolder::bytes).sum();
    }

    public static Map<String, Object> without(Map<String, Object> definition) {
        Map<String, Object> rest = new LinkedHashMap<>(definition);
        rest.remove(KEY);
        return rest;
    }
}

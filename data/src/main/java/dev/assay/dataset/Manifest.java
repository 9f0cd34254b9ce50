package dev.assay.dataset;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.assay.crypto.Sha256;
import dev.assay.store.KeyedBlob;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.Partition;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A packed dataset. It holds the key of every chunk, so it is sealed to the owner.
 *
 * @param sha256 of the parsed values
 * @param test the held-out rows, which no host is ever given
 * @param reportOnly the rows of {@code data.test}, which no host is given either
 */
public record Manifest(
        int version,
        Sha256 sha256,
        Schema schema,
        Partition partition,
        List<List<Entry>> shards,
        List<Entry> test,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Entry> reportOnly) {
    static final int VERSION = 1;

    /** One that names no partition was dealt at random. */
    public Manifest {
        partition = Objects.requireNonNullElse(partition, Partition.IID);
        reportOnly = Objects.requireNonNullElse(reportOnly, List.of());
    }

    public Manifest(
            int version,
            Sha256 sha256,
            Schema schema,
            Partition partition,
            List<List<Entry>> shards,
            List<Entry> test) {
        this(version, sha256, schema, partition, shards, test, List.of());
    }

    /** One chunk. */
    public record Entry(KeyedBlob chunk, int rows) {}

    /** For rows that stay on their hosts: the schema alone. */
    public static Manifest ofSchema(Schema schema) {
        return new Manifest(VERSION, Sha256.of(Json.bytes(schema)), schema, Partition.IID, List.of(), List.of());
    }

    public static Manifest open(Vault vault, Sealed sealed) {
        return open(vault, vault.unlock(sealed, Purpose.DATASET));
    }

    public static Manifest open(Vault vault, KeyedBlob keyed) {
        JsonNode tree = Json.parse(vault.get(keyed), JsonNode.class);
        if (tree.path("version").asInt() != VERSION) {
            throw new InvalidDataException("the data was packed in format "
                    + tree.path("version").asInt() + " by a newer Assay. Upgrade this one, or pack it again.");
        }
        return Json.MAPPER.convertValue(tree, Manifest.class);
    }

    public List<Integer> shardRows() {
        return shards.stream()
                .map(chunks -> chunks.stream().mapToInt(Entry::rows).sum())
                .toList();
    }

    public Stream<Entry> entries() {
        return Streams.concat(shards.stream().flatMap(List::stream), test.stream(), reportOnly.stream());
    }
}

package dev.assay.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Json;

/** JSON documents that the owner keeps in the store, sealed to itself, each under the version of their format. */
public final class Records {
    private static final int VERSION = 1;

    private final Vault vault;

    public Records(Vault vault) {
        this.vault = vault;
    }

    private record Envelope(int version, JsonNode content) {}

    public Sealed store(Object content) {
        return vault.seal(Json.bytes(new Envelope(VERSION, Json.MAPPER.valueToTree(content))), Purpose.RECORDS);
    }

    public <T> T load(Sealed sealed, Class<T> type) {
        Envelope envelope = Json.parse(vault.open(sealed, Purpose.RECORDS), Envelope.class);
        if (envelope.version != VERSION) {
            throw new IllegalStateException(
                    "a newer Assay wrote this record, in format " + envelope.version + ". Upgrade this one.");
        }
        return Json.MAPPER.convertValue(envelope.content, type);
    }
}

package dev.assay.compute.owner;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.crypto.Sha256;
import dev.assay.dataset.Schema;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.owner.Plan;
import java.util.List;

/** What has to be the same at its sites for a federated job to be continued. */
public final class SiteFingerprint {
    private SiteFingerprint() {}

    /** Of the sites in the order of their shards, how many rows each has, and the encoding that they pooled. */
    public static Sha256 of(List<Plan.Site> sites, Schema schema) {
        // As it comes back from the store, where a number need not keep its type.
        return Sha256.of(Json.bytes(List.of(sites, Json.parse(Json.bytes(schema), JsonNode.class))));
    }
}

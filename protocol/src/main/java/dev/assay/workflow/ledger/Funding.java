package dev.assay.workflow.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import org.jspecify.annotations.Nullable;

/**
 * A request to move credits. In JSON a bare number will do.
 *
 * @param id a request that comes again under the same id counts once
 * @param sweep the escrow that pays; missing where the owner does
 */
public record Funding(
        long credits, @Nullable String id, @Nullable JobKey sweep) {
    /** Every sum stays exact as a JSON number. */
    public static final long MOST_CREDITS = 1_000_000_000_000_000L;

    /** From the owner. */
    public Funding(long credits, @Nullable String id) {
        this(credits, id, null);
    }

    /** Reads what a user sent, or throws a {@link RefusedException}. */
    public static Funding read(@Nullable JsonNode input, String defaultId) {
        JsonNode given = input == null ? MissingNode.getInstance() : input;
        JsonNode credits = given.isObject() ? given.path("credits") : given;
        if (!credits.isIntegralNumber() || !credits.canConvertToLong()) {
            throw new RefusedException(
                    "a deposit is a whole number of credits, as in 100 or {\"credits\": 100, \"id\": \"first\"}");
        }
        Funding funding = new Funding(
                credits.asLong(),
                given.hasNonNull("id") ? given.path("id").asText() : defaultId,
                sweep(given.path("sweep")));
        funding.requireValid();
        return funding;
    }

    private static @Nullable JobKey sweep(JsonNode given) {
        try {
            return given.isMissingNode() ? null : Json.MAPPER.convertValue(given, JobKey.class);
        } catch (IllegalArgumentException e) {
            throw new RefusedException("only a sweep says which escrow pays. Leave 'sweep' out");
        }
    }

    void requireValid() {
        if (credits < 1 || credits > MOST_CREDITS) {
            throw new RefusedException("credits are a whole number from 1 to " + MOST_CREDITS + ", not " + credits);
        }
        if (id == null
                || id.isEmpty()
                || id.length() > 100
                || !Text.harmless(id).equals(id)) {
            throw new RefusedException("a request's id has 1 to 100 printable characters");
        }
    }
}

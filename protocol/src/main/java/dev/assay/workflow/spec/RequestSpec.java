package dev.assay.workflow.spec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.message.Json;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A valid request for predictions, with every default filled in. {@code docs/inference.md} describes each key.
 *
 * @param packed the model and the encoded input, sealed to the owner
 * @param nonce missing where the id of the workflow's run is to serve
 */
public record RequestSpec(
        Sealed packed,
        @Nullable String nonce,
        int agree,
        long reward,
        long seed,
        boolean publish,
        int fewestHosts,
        int mostHosts,
        long expiresMillis,
        JobSpec.Timeouts timeouts) {
    public static final int VERSION = 1;
    public static final int MOST_AGREEING = 8;
    private static final int MOST_HOSTS = 32;

    /** Returns the request, or throws {@link InvalidJobException} for its first mistake. */
    public static RequestSpec parse(@Nullable JsonNode input) {
        Section request = new Section("", input == null ? MissingNode.getInstance() : input)
                .allowing(
                        "version",
                        "packed",
                        "nonce",
                        "agree",
                        "reward",
                        "seed",
                        "publish",
                        "hosts",
                        "expires",
                        "timeouts");
        JobParser.only(request, "version", Integer.toString(VERSION));
        long reward = request.anyWhole("reward", 0);
        if (reward < 0 || reward > Funding.MOST_CREDITS) {
            throw request.expected("reward", "a whole number from 0 to " + Funding.MOST_CREDITS);
        }
        if (request.has("publish") && !request.get("publish").isBoolean()) {
            throw request.expected("publish", "true or false");
        }
        Section hosts = request.section("hosts").allowing("min", "max");
        int fewest = hosts.whole("min", 1, 1, MOST_HOSTS);
        Section timeouts = request.section("timeouts").allowing("heartbeat", "part");
        Duration second = Duration.ofSeconds(1);
        return new RequestSpec(
                packed(request),
                request.has("nonce") ? request.text("nonce", "") : null,
                request.whole("agree", 2, 1, MOST_AGREEING),
                reward,
                request.anyWhole("seed", 0),
                request.get("publish").asBoolean(),
                fewest,
                hosts.whole("max", Math.max(fewest, MOST_AGREEING), fewest, MOST_HOSTS),
                request.millis("expires", Duration.ofMinutes(10), second),
                new JobSpec.Timeouts(
                        timeouts.millis("heartbeat", Duration.ofSeconds(10), second),
                        timeouts.millis("part", Duration.ofDays(1), second)));
    }

    private static Sealed packed(Section request) {
        String wayOut = "Start from the output of 'assay predict ID --data PATH --print-input'.";
        request.require("packed", wayOut);
        try {
            return Json.MAPPER.convertValue(request.get("packed"), Sealed.class);
        } catch (IllegalArgumentException e) {
            throw request.invalid("packed", "is not a reference to packed input. " + wayOut);
        }
    }
}

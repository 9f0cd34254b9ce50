package dev.assay.workflow.spec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.ledger.Funding;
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
        JobSpec.Timeouts timeouts,
        @Nullable OnChain onChain) {
    public static final int VERSION = 1;
    public static final int MOST_AGREEING = 8;
    private static final Rule SCHEMA = Rule.load("request.schema.json");

    /** Returns the request, or throws {@link InvalidJobException} for its first mistake. */
    public static RequestSpec parse(@Nullable JsonNode input) {
        Setting request = Setting.root(input, SCHEMA);
        request.get("version").value();
        long reward =
                request.get("reward").with("maximum", Funding.MOST_CREDITS).longWhole();
        OnChain onChain = OnChain.read(request);
        if (onChain != null && (reward == 0 || 2 * reward > Funding.MOST_CREDITS)) {
            throw request.get("reward")
                    .invalid("has to be from 1 to " + Funding.MOST_CREDITS / 2 + " with settlement: evm.");
        }
        boolean publish = request.get("publish").flag();
        Setting hosts = request.get("hosts").section();
        int fewest = hosts.get("min").whole();
        Setting timeouts = request.get("timeouts").section();
        return new RequestSpec(
                request.get("packed").packed(Sealed.class),
                request.get("nonce").ifGiven(Setting::text),
                request.get("agree").with("maximum", MOST_AGREEING).whole(),
                reward,
                request.get("seed").longWhole(),
                publish,
                fewest,
                hosts.get("max").with("minimum", fewest).whole(),
                request.get("expires").millis(),
                new JobSpec.Timeouts(
                        timeouts.get("heartbeat").millis(), timeouts.get("part").millis()),
                onChain);
    }

    /** On a chain, hosts that lose the race for a part have had its pay reserved too. */
    public long deposit() {
        return onChain == null ? reward : 2 * reward;
    }
}

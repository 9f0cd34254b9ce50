package dev.assay.cli.option;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.RequestSpec;
import picocli.CommandLine.Option;

/** A flag for each key of a request. The workflow's own parser checks them. */
public final class RequestOptions {
    private final ObjectNode request = Json.MAPPER.createObjectNode().put("version", RequestSpec.VERSION);

    /** The workflow's input. */
    public JsonNode input(Sealed packed) {
        JsonNode input = request.deepCopy().set("packed", Json.MAPPER.valueToTree(packed));
        var unusedUnlessInvalid = RequestSpec.parse(input);
        return input;
    }

    @Option(names = "--agree", paramLabel = "K", description = "How many different hosts have to match (default: 2).")
    void agree(int hosts) {
        request.put("agree", hosts);
    }

    @Option(
            names = "--reward",
            paramLabel = "CREDITS",
            description = "The owner's credits that the matching hosts share.")
    void reward(long credits) {
        request.put("reward", credits);
    }

    @Option(
            names = "--settlement",
            paramLabel = "credits|evm",
            description = "With evm, the reward is paid in tokens on a chain.")
    void settlement(String settlement) {
        request.put("settlement", settlement);
    }

    @Option(names = "--stake", paramLabel = "CREDITS", description = "What a host has to have locked on that chain.")
    void stake(long credits) {
        request.put("stake", credits);
    }

    @Option(names = "--seed", paramLabel = "N", description = "What --files draws its randomness from (default: 0).")
    void seed(long seed) {
        request.put("seed", seed);
    }

    @Option(names = "--publish", description = "Pin a plain copy of the output on IPFS, and print its CID.")
    void publish(boolean publish) {
        request.put("publish", publish);
    }

    @Option(
            names = "--expires",
            paramLabel = "TIME",
            description = "How long to wait for hosts, such as 30s (default: 10m).")
    void expires(String time) {
        request.put("expires", time);
    }

    @Option(names = "--min-hosts", paramLabel = "N", description = "How many hosts to wait for (default: 1).")
    void fewestHosts(int hosts) {
        request.withObject("/hosts").put("min", hosts);
    }
}

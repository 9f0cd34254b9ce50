package dev.assay.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.DataSpec;
import dev.assay.workflow.spec.ReadingOptions;
import dev.assay.workflow.spec.RequestSpec;
import java.util.List;
import picocli.CommandLine.Option;

/** A flag for each key of a request, and for how its table is read. The workflow's own parsers check them. */
final class RequestOptions {
    private final ObjectNode request = Json.MAPPER.createObjectNode().put("version", RequestSpec.VERSION);
    private final ObjectNode data = Json.MAPPER.createObjectNode().put("path", "given apart");

    ReadingOptions reading() {
        return DataSpec.parse(data).reading();
    }

    /** The workflow's input. */
    JsonNode input(Sealed packed) {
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

    @Option(
            names = "--charset",
            paramLabel = "NAME",
            description = "A text file's character set, such as windows-1250.")
    void charset(String name) {
        data.put("charset", name);
    }

    @Option(
            names = "--separator",
            paramLabel = "MARK",
            description = "What separates cells: tab, or a punctuation mark.")
    void separator(String mark) {
        data.put("separator", mark);
    }

    @Option(names = "--decimal", paramLabel = "MARK", description = "point or comma (default: as in training).")
    void decimal(String mark) {
        data.put("decimal", mark);
    }

    @Option(
            names = "--header",
            negatable = true,
            fallbackValue = "true",
            description = "Whether the first row names the columns.")
    void header(boolean header) {
        data.put("header", header);
    }

    @Option(
            names = "--missing",
            split = ",",
            paramLabel = "TEXT",
            description = "What marks a missing value (default: as in training).")
    void missing(List<String> spellings) {
        spellings.forEach(data.putArray("missing")::add);
    }
}

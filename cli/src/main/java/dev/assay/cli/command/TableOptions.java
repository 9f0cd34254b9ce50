package dev.assay.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.DataSpec;
import java.util.List;
import picocli.CommandLine.Option;

/** The flags that say how a table was saved. They stand for the keys of a job's {@code data}, whose parser checks them. */
class TableOptions {
    final ObjectNode section = Json.MAPPER.createObjectNode().put("path", "given apart");

    final DataSpec spec() {
        return DataSpec.parse(section);
    }

    @Option(
            names = "--charset",
            paramLabel = "NAME",
            description = "A text file's character set, such as windows-1250.")
    void charset(String name) {
        section.put("charset", name);
    }

    @Option(
            names = "--separator",
            paramLabel = "MARK",
            description = "What separates cells: tab, or a punctuation mark.")
    void separator(String mark) {
        section.put("separator", mark);
    }

    @Option(
            names = "--decimal",
            paramLabel = "MARK",
            description = "point or comma. The other then separates thousands.")
    void decimal(String mark) {
        section.put("decimal", mark);
    }

    @Option(
            names = "--header",
            negatable = true,
            fallbackValue = "true",
            description = "Whether the first row names the columns.")
    void header(boolean header) {
        section.put("header", header);
    }

    @Option(
            names = "--missing",
            split = ",",
            paramLabel = "TEXT",
            description = "What marks a missing value, in place of the usual spellings.")
    void missing(List<String> spellings) {
        spellings.forEach(section.putArray("missing")::add);
    }
}

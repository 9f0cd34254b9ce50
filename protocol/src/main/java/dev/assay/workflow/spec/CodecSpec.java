package dev.assay.workflow.spec;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/**
 * How updates are compressed. The codec itself checks its setting, when the job is fitted to its data.
 *
 * @param setting the number after the name, as in {@code {topK: 0.05}}
 */
public record CodecSpec(String name, @Nullable Double setting) {
    /** Missing for {@code none}. */
    static @Nullable CodecSpec parse(Section job) {
        JsonNode given = job.get("codec");
        if (!given.isObject()) {
            String name = job.text("codec", "none");
            return name.equals("none") ? null : new CodecSpec(name, null);
        }
        if (given.size() != 1) {
            throw job.expected("codec", "a name, or one name with its setting, as in {topK: 0.05}");
        }
        String name = given.fieldNames().next();
        Section codec = job.section("codec");
        codec.require(name, "Give the codec's setting, as in {topK: 0.05}.");
        return new CodecSpec(name, codec.number(name, 0, Section.Range.NOT_NEGATIVE));
    }
}

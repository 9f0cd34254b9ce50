package dev.assay.dataset.reading;

import dev.assay.crypto.Sha256;
import dev.assay.dataset.Schema;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Hashes parsed values. Column names stay out, since they are a matter of how a table was saved. */
final class Fingerprint {
    private Fingerprint() {}

    static Sha256 of(RowFile rows, Schema schema, int ownTestRows, List<String> meaning) {
        MessageDigest values = Sha256.newDigest();
        rows.forEach((row, index) -> values.update(row));
        List<String> lines = new ArrayList<>(List.of(
                Sha256.finish(values).hex(),
                schema.storage().name(),
                schema.inputShape().stream().map(String::valueOf).collect(Collectors.joining("x")),
                Integer.toString(ownTestRows)));
        lines.addAll(schema.classes());
        if (!meaning.isEmpty()) {
            // No class has an empty name, so this line ends them.
            lines.add("");
            lines.addAll(meaning);
        }
        return Sha256.of(String.join("\n", lines).getBytes(StandardCharsets.UTF_8));
    }
}

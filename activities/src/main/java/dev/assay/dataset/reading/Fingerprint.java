package dev.assay.dataset.reading;

import dev.assay.crypto.Sha256;
import dev.assay.dataset.Schema;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.stream.Collectors;

/** Hashes parsed values. Column names stay out, since they are a matter of how a table was saved. */
final class Fingerprint {
    private final MessageDigest rows = Sha256.newDigest();
    private final ByteBuffer label = RowFile.buffer(Integer.BYTES);

    /** Takes the class index apart from the row, whose own label may only number the spelling. */
    void add(ByteBuffer row, int classIndex) {
        rows.update(row.slice(0, row.limit() - Integer.BYTES));
        rows.update(label.clear().putInt(classIndex).flip());
    }

    /** Ends the hash with what gives the rows their meaning; no class name holds a line break. */
    Sha256 finish(Schema schema, int ownTestRows) {
        String summary = String.join(
                "\n",
                Sha256.finish(rows).hex(),
                schema.storage().name(),
                schema.inputShape().stream().map(String::valueOf).collect(Collectors.joining("x")),
                Integer.toString(ownTestRows),
                String.join("\n", schema.classes()));
        return Sha256.of(summary.getBytes(StandardCharsets.UTF_8));
    }
}

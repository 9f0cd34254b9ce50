package dev.assay.compute.prediction;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.dataset.reading.Caption;
import dev.assay.workflow.message.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a language model wrote for each row, as CSV for a spreadsheet. */
final class WrittenTexts implements OutputBuilder {
    private final StringBuilder table = new StringBuilder("row,text\n");
    private long rows;

    @Override
    public void add(byte[] piece, List<Caption> captions) {
        String text = Text.inertLines(new String(piece, UTF_8).strip());
        table.append(++rows).append(",\"").append(text.replace("\"", "\"\"")).append("\"\n");
    }

    @Override
    public byte[] finish() {
        return table.toString().getBytes(UTF_8);
    }

    @Override
    public @Nullable Double accuracy() {
        return null;
    }
}

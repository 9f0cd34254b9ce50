package dev.assay.dataset.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.dataset.files.Place;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Records in a temporary file, each with its place and its label as it was written. Once all labels are known, each
 * gets a row in the {@link RowFile}: its offset here, its length and its label. For one thread at a time.
 */
public final class StoredRecords {
    /** The lengths of the record and of its label, the index of its file, and its line. */
    private static final int HEADER_BYTES = 3 * Integer.BYTES + Long.BYTES;

    private static final int REFERENCE_BYTES = Long.BYTES + Integer.BYTES;

    private final RowFile rows;
    private final SpoolFile texts;
    private final List<LongFunction<Place>> files = new ArrayList<>();
    private int count;

    StoredRecords(RowFile rows) {
        this.rows = rows;
        this.texts = rows.texts();
    }

    /** The records from here on are of a file that has these places, by line. */
    public void startFile(LongFunction<Place> places) {
        files.add(places);
    }

    public void add(byte[] record, String label, long line) {
        byte[] written = label.getBytes(UTF_8);
        ByteBuffer entry = RowFile.buffer(HEADER_BYTES + record.length + written.length);
        entry.putInt(record.length)
                .putInt(written.length)
                .putInt(files.size() - 1)
                .putLong(line);
        texts.append(entry.put(record).put(written));
        count++;
    }

    public int count() {
        return count;
    }

    /** The mean length of some of the records, to the nearest byte. */
    public int meanBytes(IntPredicate used) {
        IntSummaryStatistics lengths = new IntSummaryStatistics();
        rows.forEach((row, index) -> {
            if (used.test(index)) {
                lengths.accept(length(row));
            }
        });
        return (int) Math.round(lengths.getAverage());
    }

    /** Gives each record its row. Without a target, its label is zero. */
    void appendRows(@Nullable Target target) {
        ByteBuffer row = RowFile.buffer(REFERENCE_BYTES + (target == null ? Integer.BYTES : target.storedBytes()));
        long offset = 0;
        while (offset < texts.size()) {
            ByteBuffer header = header(offset);
            int length = header.getInt();
            ByteBuffer label = texts.read(offset + HEADER_BYTES + length, RowFile.buffer(header.getInt()));
            row.clear().putLong(offset).putInt(length);
            if (target != null) {
                target.store(UTF_8.decode(label).toString(), row);
            }
            rows.append(row);
            offset += HEADER_BYTES + length + label.limit();
        }
    }

    int length(ByteBuffer row) {
        return row.getInt(Long.BYTES);
    }

    ByteBuffer text(ByteBuffer row) {
        return texts.read(row.getLong(0) + HEADER_BYTES, RowFile.buffer(length(row)));
    }

    Place place(ByteBuffer row) {
        ByteBuffer header = header(row.getLong(0)).position(2 * Integer.BYTES);
        return files.get(header.getInt()).apply(header.getLong());
    }

    /** Leaves out the offset, which depends on how the labels were written. */
    void hash(ByteBuffer row, MessageDigest digest) {
        digest.update(row.slice(Long.BYTES, row.limit() - Long.BYTES));
        digest.update(text(row));
    }

    private ByteBuffer header(long offset) {
        return texts.read(offset, RowFile.buffer(HEADER_BYTES));
    }
}

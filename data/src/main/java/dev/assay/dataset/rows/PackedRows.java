package dev.assay.dataset.rows;

import com.google.common.primitives.Longs;
import dev.assay.dataset.Dataset;
import dev.assay.dataset.Schema;
import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.files.Place;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** Rows that are encoded already, in a temporary file. All are added before any is read. For one thread at a time. */
public final class PackedRows implements Dataset.Split, AutoCloseable {
    private final SpoolFile file;
    private final Place place;
    private long[] starts = new long[1024];
    private int rows;

    public PackedRows(Path scratchFolder, Place place) {
        this.file = new SpoolFile(scratchFolder);
        this.place = place;
    }

    /** Takes the bytes up to the buffer's limit. */
    public void add(ByteBuffer row) {
        DataLimits.requireRowsFit(rows + 1L, place);
        file.append(row);
        starts = Longs.ensureCapacity(starts, ++rows + 1, rows);
        starts[rows] = file.size();
    }

    @Override
    public int rows() {
        return rows;
    }

    @Override
    public int rowBytes(int index, Schema schema) {
        return length(index);
    }

    @Override
    public void copyRow(int index, ByteBuffer target) {
        target.put(file.read(starts[index], RowFile.buffer(length(index))));
    }

    @Override
    public String place(int index) {
        return place.words() + ", row " + (index + 1);
    }

    @Override
    public void close() {
        file.close();
    }

    private int length(int index) {
        return (int) (starts[index + 1] - starts[index]);
    }
}

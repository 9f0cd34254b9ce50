package dev.assay.executor.memory;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers bytes whose number is not known beforehand, on the heap only while they are few. */
public final class Spool implements AutoCloseable {
    // Below the bound of a single buffer, since every host may have several of these open.
    public static final int LARGEST_ON_HEAP = 4 << 20;

    // Each takes some eighty bytes beside its own, and a host may send its upload byte by byte.
    private static final int MOST_PARTS_ON_HEAP = 1_024;

    private final List<ByteBuffer> held = new ArrayList<>();
    private @Nullable ScratchFile file;
    private final int largestOnHeap;
    private long size;

    public Spool() {
        this(LARGEST_ON_HEAP);
    }

    public Spool(int largestOnHeap) {
        this.largestOnHeap = largestOnHeap;
    }

    public long size() {
        return size;
    }

    /** Takes over the array. It throws as {@link Memory#allocate} does. */
    public void append(byte[] part) {
        size += part.length;
        Memory.requireFits(size);
        if (part.length > 0) {
            held.add(ByteBuffer.wrap(part));
        }
        if (file != null || size > largestOnHeap || held.size() > MOST_PARTS_ON_HEAP) {
            if (file == null) {
                file = new ScratchFile();
            }
            held.forEach(file::append);
            held.clear();
        }
    }

    /** All that was appended. It outlives the spool. */
    public ByteBuffer contents() {
        if (file != null) {
            return file.map();
        }
        ByteBuffer all = Memory.allocate(size);
        held.forEach(part -> all.put(part.duplicate()));
        return all.flip();
    }

    @Override
    public void close() {
        held.clear();
        if (file != null) {
            file.close();
        }
    }
}

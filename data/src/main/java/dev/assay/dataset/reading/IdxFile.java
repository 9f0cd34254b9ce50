package dev.assay.dataset.reading;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** An IDX file of unsigned bytes, read one item at a time. */
final class IdxFile {
    private static final int UNSIGNED_BYTE = 0x08;
    private static final String GET_AGAIN = "Download or write the file again.";

    private final Place place;
    private final FileContent content;
    private final String items;
    private final List<Integer> itemShape;
    private final int count;
    private final int itemBytes;
    private int itemsRead;

    private IdxFile(Path file, FileContent content, String items, int dimensions) {
        this.place = Place.of(file);
        this.content = content;
        this.items = items;
        List<Long> sizes = readSizes(dimensions);
        Limits.requireRowsFit(sizes.get(0), place);
        long bytes = 1;
        for (long size : sizes.subList(1, dimensions)) {
            bytes *= size;
            if (bytes < 1 || bytes > Limits.IMAGE_PIXELS) {
                throw place.refuse(
                        "its header claims images of " + sizes.get(1) + " x " + sizes.get(2)
                                + " pixels, and an image must have from 1 to " + Limits.IMAGE_PIXELS,
                        "Scale the images, or download the file again if it is damaged.");
            }
        }
        if (bytes * sizes.get(0) > Limits.FILE_BYTES) {
            throw place.refuse(
                    "its header claims " + bytes * sizes.get(0) + " bytes, over the limit of " + Limits.FILE_BYTES,
                    "Use a sample of the images, or download the file again if it is damaged.");
        }
        this.count = Math.toIntExact(sizes.get(0));
        this.itemBytes = Math.toIntExact(bytes);
        this.itemShape = sizes.stream().skip(1).map(Math::toIntExact).toList();
    }

    static IdxFile images(Path file, FileContent content) {
        return new IdxFile(file, content, "images", 3);
    }

    static IdxFile labels(Path file, FileContent content) {
        return new IdxFile(file, content, "labels", 1);
    }

    int count() {
        return count;
    }

    List<Integer> itemShape() {
        return itemShape;
    }

    int itemBytes() {
        return itemBytes;
    }

    /** Puts the next item at the start of the array. */
    void readItem(byte[] target) {
        if (content.fill(target, itemBytes) < itemBytes) {
            throw place.refuse(
                    "it is truncated after " + itemsRead + " of the " + count + " " + items + " that its header claims",
                    GET_AGAIN);
        }
        itemsRead++;
    }

    /** Reaching the end is also what makes gzip compare its checksum. */
    void requireEnd() {
        if (content.read() >= 0) {
            throw place.refuse("it goes on after the " + count + " " + items + " that its header claims", GET_AGAIN);
        }
    }

    private List<Long> readSizes(int dimensions) {
        ByteBuffer header = ByteBuffer.allocate(Integer.BYTES * (1 + dimensions));
        int length = content.fill(header.array(), header.capacity());
        if (length < header.capacity()) {
            throw place.refuse(length == 0 ? "the file is empty" : "it is truncated inside its IDX header", GET_AGAIN);
        }
        if (header.getShort() != 0) {
            throw place.refuse("it does not start as an IDX file does", GET_AGAIN);
        }
        int type = Byte.toUnsignedInt(header.get());
        if (type != UNSIGNED_BYTE) {
            throw place.refuse(
                    String.format("its values have the IDX type 0x%02x", type),
                    "Write them as unsigned bytes (0x08), the one type that is read.");
        }
        int declared = Byte.toUnsignedInt(header.get());
        if (declared != dimensions) {
            throw place.refuse(
                    "its number of dimensions is " + declared + ", and a file of " + items + " has " + dimensions,
                    "Check that the files' names match what they hold.");
        }
        return IntStream.range(0, dimensions)
                .mapToObj(dimension -> Integer.toUnsignedLong(header.getInt()))
                .toList();
    }
}

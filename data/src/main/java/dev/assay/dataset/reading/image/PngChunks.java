package dev.assay.dataset.reading.image;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/** Reads a PNG file's header, and compares its checksums, which the JDK's decoder does not. */
final class PngChunks {
    static final String MAGIC = "\u0089PNG\r\n\u001a\n";

    private static final int COLOUR_BIT = 2;

    private PngChunks() {}

    static ImageHeader header(byte[] bytes) throws IOException {
        ByteBuffer file = ByteBuffer.wrap(bytes).position(MAGIC.length());
        ByteBuffer header = next(file);
        if (!type(header).equals("IHDR")) {
            throw new IOException("the header is missing");
        }
        int colourType = header.get(13);
        boolean grey = (colourType & COLOUR_BIT) == 0;
        for (ByteBuffer chunk = next(file); !type(chunk).equals("IEND"); chunk = next(file)) {
            if (type(chunk).equals("PLTE") && colourType == 3) {
                grey = isGrey(chunk);
            }
        }
        return new ImageHeader("png", header.getInt(8), header.getInt(4), grey, ImageHeader.Bands.PLAIN, 1);
    }

    /** A chunk's type and its data. */
    private static ByteBuffer next(ByteBuffer file) throws IOException {
        int length = file.getInt() + Integer.BYTES;
        ByteBuffer chunk = file.slice(file.position(), length);
        CRC32 checksum = new CRC32();
        checksum.update(chunk.duplicate());
        if (file.position(file.position() + length).getInt() != (int) checksum.getValue()) {
            throw new IOException("a checksum differs");
        }
        return chunk;
    }

    private static String type(ByteBuffer chunk) {
        return StandardCharsets.ISO_8859_1.decode(chunk.slice(0, Integer.BYTES)).toString();
    }

    private static boolean isGrey(ByteBuffer palette) {
        return IntStream.iterate(Integer.BYTES, at -> at + 2 < palette.limit(), at -> at + 3)
                .allMatch(at -> palette.get(at) == palette.get(at + 1) && palette.get(at) == palette.get(at + 2));
    }
}

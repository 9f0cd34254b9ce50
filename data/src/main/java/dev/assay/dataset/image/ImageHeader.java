package dev.assay.dataset.image;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.twelvemonkeys.imageio.metadata.Entry;
import com.twelvemonkeys.imageio.metadata.jpeg.JPEG;
import com.twelvemonkeys.imageio.metadata.jpeg.JPEGSegment;
import com.twelvemonkeys.imageio.metadata.jpeg.JPEGSegmentUtil;
import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import com.twelvemonkeys.imageio.metadata.tiff.TIFFReader;
import com.twelvemonkeys.imageio.stream.ByteArrayImageInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import javax.imageio.stream.ImageInputStream;

/**
 * What an image file says about its pixels.
 *
 * @param height as stored, before it is turned upright
 * @param orientation Exif's number, where 1 is upright
 */
record ImageHeader(String format, int height, int width, boolean grey, Bands bands, int orientation) {
    static final String PNG_MAGIC = "\u0089PNG\r\n\u001a\n";
    static final String JPEG_MAGIC = "\u00ff\u00d8\u00ff";

    /** What the decoder's raw samples are. */
    enum Bands {
        /** Grey, red-green-blue or a palette's index, with or without alpha. */
        PLAIN,
        YCBCR,
        /** Inverted, as Adobe's programs write it and others have followed. */
        CMYK,
        YCCK
    }

    /** Compares the checksums too, which the JDK's decoder does not. */
    static ImageHeader ofPng(byte[] bytes) throws IOException {
        ByteBuffer file = ByteBuffer.wrap(bytes).position(PNG_MAGIC.length());
        ByteBuffer header = nextChunk(file);
        if (!type(header).equals("IHDR")) {
            throw new IOException("the header is missing");
        }
        int colourType = header.get(13);
        boolean grey = colourType == 0 || colourType == 4;
        for (ByteBuffer chunk = nextChunk(file); !type(chunk).equals("IEND"); chunk = nextChunk(file)) {
            if (type(chunk).equals("PLTE") && colourType == 3) {
                grey = isGrey(chunk);
            }
        }
        return new ImageHeader("png", header.getInt(8), header.getInt(4), grey, Bands.PLAIN, 1);
    }

    static ImageHeader ofJpeg(byte[] bytes) throws IOException {
        ByteBuffer frame = ByteBuffer.allocate(0);
        int orientation = 1;
        int transform = -1;
        ImageInputStream file = new ByteArrayImageInputStream(bytes);
        for (JPEGSegment segment : JPEGSegmentUtil.readSegments(file, JPEGSegmentUtil.ALL_SEGMENTS)) {
            byte[] data = segment.segmentData().readAllBytes();
            if (segment.marker() >= JPEG.SOF0 && segment.marker() <= JPEG.SOF2) {
                frame = ByteBuffer.wrap(data);
            } else if (segment.marker() == JPEG.APP1 && "Exif".equals(segment.identifier())) {
                orientation = orientation(data);
            } else if (segment.marker() == JPEG.APP14
                    && data.length >= 12
                    && new String(data, ISO_8859_1).startsWith("Adobe")) {
                transform = data[11];
            }
        }
        Bands bands =
                switch (frame.get(5)) {
                    case 1 -> Bands.PLAIN;
                    case 3 -> transform == 0 || (transform < 0 && frame.get(6) == 'R') ? Bands.PLAIN : Bands.YCBCR;
                    case 4 -> transform == 2 ? Bands.YCCK : Bands.CMYK;
                    default -> throw new IOException("it has an unknown number of channels");
                };
        return new ImageHeader("jpeg", frame.getChar(1), frame.getChar(3), frame.get(5) == 1, bands, orientation);
    }

    /** Whether rows are stored as columns. */
    boolean isTransposed() {
        return orientation >= 5 && orientation <= 8;
    }

    /** The height and the width when upright. */
    List<Integer> size() {
        return isTransposed() ? List.of(width, height) : List.of(height, width);
    }

    /** Editors often leave Exif data broken, and viewers then show the picture as it is stored. */
    private static int orientation(byte[] exif) {
        try (ImageInputStream tiff = new ByteArrayImageInputStream(exif, 6, exif.length - 6)) {
            Entry tag = new TIFFReader().read(tiff).getEntryById(TIFF.TAG_ORIENTATION);
            return tag != null && tag.getValue() instanceof Number number ? number.intValue() : 1;
        } catch (IOException | RuntimeException e) {
            return 1;
        }
    }

    /** A chunk's type and its data. */
    private static ByteBuffer nextChunk(ByteBuffer file) throws IOException {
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
        return ISO_8859_1.decode(chunk.slice(0, Integer.BYTES)).toString();
    }

    private static boolean isGrey(ByteBuffer palette) {
        return IntStream.iterate(Integer.BYTES, at -> at + 2 < palette.limit(), at -> at + 3)
                .allMatch(at -> palette.get(at) == palette.get(at + 1) && palette.get(at) == palette.get(at + 2));
    }
}

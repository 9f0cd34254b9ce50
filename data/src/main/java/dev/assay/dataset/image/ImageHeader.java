package dev.assay.dataset.image;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.twelvemonkeys.imageio.metadata.Entry;
import com.twelvemonkeys.imageio.metadata.jpeg.JPEG;
import com.twelvemonkeys.imageio.metadata.jpeg.JPEGSegment;
import com.twelvemonkeys.imageio.metadata.jpeg.JPEGSegmentUtil;
import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import com.twelvemonkeys.imageio.metadata.tiff.TIFFReader;
import com.twelvemonkeys.imageio.stream.ByteArrayImageInputStream;
import java.awt.color.ColorSpace;
import java.awt.image.ColorModel;
import java.awt.image.IndexColorModel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;

/**
 * What an image file says about its pixels.
 *
 * @param height as stored, before it is turned upright
 * @param deep whether a sample has more than 8 bits
 * @param orientation Exif's number, where 1 is upright
 */
record ImageHeader(int height, int width, boolean grey, boolean deep, Bands bands, int orientation, int frames) {
    static final String PNG_MAGIC = "\u0089PNG\r\n\u001a\n";
    static final String JPEG_MAGIC = "\u00ff\u00d8\u00ff";

    /** What the decoder's raw samples are. */
    enum Bands {
        /** Grey, red-green-blue or a palette's index, with or without alpha. */
        PLAIN,
        YCBCR,
        /** Inverted, as Adobe's programs write it and others have followed. */
        CMYK,
        YCCK,
        /** Cyan, magenta, yellow and black, not inverted. */
        INKS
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
        return new ImageHeader(header.getInt(8), header.getInt(4), grey, header.get(12) > Byte.SIZE, Bands.PLAIN, 1, 1);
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
                orientation = orientation(data, 6);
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
        return new ImageHeader(frame.getChar(1), frame.getChar(3), frame.get(5) == 1, false, bands, orientation, 1);
    }

    /** For the other formats, as their decoder tells it. A TIFF file is laid out as Exif data is. */
    static ImageHeader of(ImageReader reader, byte[] bytes) throws IOException {
        ColorModel colours = reader.getImageTypes(0).next().getColorModel();
        int space = colours.getColorSpace().getType();
        boolean inks = space == ColorSpace.TYPE_CMYK && !colours.hasAlpha();
        if (space != ColorSpace.TYPE_GRAY && space != ColorSpace.TYPE_RGB && !inks) {
            throw new IOException("it has an unknown kind of colours");
        }
        boolean grey = colours instanceof IndexColorModel palette
                ? IntStream.range(0, palette.getMapSize())
                        .allMatch(at ->
                                palette.getRed(at) == palette.getGreen(at) && palette.getRed(at) == palette.getBlue(at))
                : space == ColorSpace.TYPE_GRAY;
        return new ImageHeader(
                reader.getHeight(0),
                reader.getWidth(0),
                grey,
                colours.getComponentSize(0) > Byte.SIZE,
                inks ? Bands.INKS : Bands.PLAIN,
                orientation(bytes, 0),
                reader.getNumImages(true));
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
    private static int orientation(byte[] exif, int start) {
        try (ImageInputStream tiff = new ByteArrayImageInputStream(exif, start, exif.length - start)) {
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

package dev.assay.dataset.reading.image;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;

/** Reads what a JPEG file says before its pixels: their size, their colour space and which way is up. */
final class JpegSegments {
    static final String MAGIC = "\u00ff\u00d8\u00ff";

    private static final int START_OF_SCAN = 0xda;
    private static final int EXIF = 0xe1;
    private static final int ADOBE = 0xee;
    private static final int ORIENTATION_TAG = 0x0112;

    private JpegSegments() {}

    static ImageHeader header(byte[] bytes) throws IOException {
        ByteBuffer file = ByteBuffer.wrap(bytes).position(2);
        ByteBuffer frame = null;
        int orientation = 1;
        int transform = -1;
        for (int marker = nextMarker(file); marker != START_OF_SCAN; marker = nextMarker(file)) {
            int length = Short.toUnsignedInt(file.getShort()) - Short.BYTES;
            ByteBuffer segment = file.slice(file.position(), length);
            file.position(file.position() + length);
            if (marker >= 0xc0 && marker <= 0xc2) {
                frame = segment;
            } else if (marker == EXIF && startsWith(segment, "Exif\0\0")) {
                orientation = orientation(segment.slice(6, length - 6));
            } else if (marker == ADOBE && length >= 12 && startsWith(segment, "Adobe")) {
                transform = segment.get(11);
            }
        }
        if (frame == null) {
            throw new IOException("it has no baseline or progressive frame");
        }
        return new ImageHeader(
                "jpeg",
                Short.toUnsignedInt(frame.getShort(1)),
                Short.toUnsignedInt(frame.getShort(3)),
                frame.get(5) == 1,
                bands(frame, transform),
                orientation);
    }

    private static ImageHeader.Bands bands(ByteBuffer frame, int transform) throws IOException {
        return switch (frame.get(5)) {
            case 1 -> ImageHeader.Bands.PLAIN;
            case 3 ->
                transform == 0 || (transform < 0 && frame.get(6) == 'R')
                        ? ImageHeader.Bands.PLAIN
                        : ImageHeader.Bands.YCBCR;
            case 4 -> transform == 2 ? ImageHeader.Bands.YCCK : ImageHeader.Bands.CMYK;
            default -> throw new IOException("it has an unknown number of channels");
        };
    }

    /** Passes over padding, which some cameras leave between segments. */
    private static int nextMarker(ByteBuffer file) {
        int previous = 0;
        int current = 0;
        while (previous != 0xff || current == 0xff || current == 0) {
            previous = current;
            current = Byte.toUnsignedInt(file.get());
        }
        return current;
    }

    /** Editors often leave Exif data broken, and viewers then show the picture as it is stored. */
    private static int orientation(ByteBuffer tiff) {
        try {
            tiff.order(tiff.get(0) == 'I' ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
            int directory = tiff.getInt(4);
            return IntStream.range(0, tiff.getShort(directory))
                    .map(entry -> directory + Short.BYTES + entry * 12)
                    .filter(at -> tiff.getShort(at) == ORIENTATION_TAG)
                    .map(at -> tiff.getShort(at + 8))
                    .filter(value -> value >= 1 && value <= 8)
                    .findFirst()
                    .orElse(1);
        } catch (IndexOutOfBoundsException e) {
            return 1;
        }
    }

    private static boolean startsWith(ByteBuffer segment, String start) {
        return segment.limit() >= start.length()
                && segment.slice(0, start.length()).equals(StandardCharsets.ISO_8859_1.encode(start));
    }
}

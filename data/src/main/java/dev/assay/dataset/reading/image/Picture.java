package dev.assay.dataset.reading.image;

import java.nio.ByteBuffer;
import java.util.List;

/** An image as one plane of unsigned bytes for grey, or three for red, green and blue. */
public final class Picture {
    private final int height;
    private final int width;
    private final byte[][] planes;

    Picture(int height, int width, byte[][] planes) {
        this.height = height;
        this.width = width;
        this.planes = planes;
    }

    /** Whether this Exif orientation stores rows as columns. */
    static boolean isTransposed(int orientation) {
        return orientation >= 5;
    }

    Picture upright(int orientation) {
        if (orientation == 1) {
            return this;
        }
        boolean transposed = isTransposed(orientation);
        boolean fromRight = List.of(2, 3, 7, 8).contains(orientation);
        boolean fromBottom = List.of(3, 4, 6, 7).contains(orientation);
        byte[][] turned = new byte[planes.length][height * width];
        for (int channel = 0; channel < planes.length; channel++) {
            for (int y = 0; y < height; y++) {
                for (int x = 0; x < width; x++) {
                    int source = (fromBottom ? height - 1 - y : y) * width + (fromRight ? width - 1 - x : x);
                    turned[channel][transposed ? x * height + y : y * width + x] = planes[channel][source];
                }
            }
        }
        return transposed ? new Picture(width, height, turned) : new Picture(height, width, turned);
    }

    /** Appends the image, stretched to a shape of channels, height and width. */
    public void write(List<Integer> shape, ByteBuffer target) {
        int rows = shape.get(1);
        int columns = shape.get(2);
        for (int channel = 0; channel < shape.get(0); channel++) {
            byte[] plane = shape.get(0) == 1 ? grey() : planes[channel % planes.length];
            for (int y = 0; y < rows; y++) {
                for (int x = 0; x < columns; x++) {
                    target.put(average(plane, y, rows, x, columns));
                }
            }
        }
    }

    private byte[] grey() {
        if (planes.length == 1) {
            return planes[0];
        }
        byte[] grey = new byte[height * width];
        for (int i = 0; i < grey.length; i++) {
            grey[i] = (byte) Colours.grey(planes[0][i] & 0xff, planes[1][i] & 0xff, planes[2][i] & 0xff);
        }
        return grey;
    }

    /** The mean of the area that one new pixel covers, on a grid fine enough that every edge is a whole number. */
    private byte average(byte[] plane, long y, long rows, long x, long columns) {
        long sum = 0;
        for (long row = y * height / rows; row * rows < (y + 1) * height; row++) {
            long tall = overlap(row, rows, y, height);
            for (long column = x * width / columns; column * columns < (x + 1) * width; column++) {
                sum += tall * overlap(column, columns, x, width) * (plane[(int) (row * width + column)] & 0xff);
            }
        }
        long area = (long) height * width;
        return (byte) ((sum + area / 2) / area);
    }

    private static long overlap(long first, long firstLength, long second, long secondLength) {
        return Math.min((first + 1) * firstLength, (second + 1) * secondLength)
                - Math.max(first * firstLength, second * secondLength);
    }
}

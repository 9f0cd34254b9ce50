package dev.assay.dataset.image;

import com.google.common.primitives.Ints;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An image as one plane of unsigned bytes for grey, or three for red, green and blue. */
final class Picture {
    private static final int FULL = 255;

    private final int height;
    private final int width;
    private final byte[][] planes;

    /** Turns a decoder's samples upright, and into 8 bits on white, in integers so that every JVM agrees. */
    Picture(Raster raster, @Nullable IndexColorModel palette, ImageHeader header) {
        height = header.size().get(0);
        width = header.size().get(1);
        planes = new byte[header.grey() ? 1 : 3][height * width];
        boolean fromRight = List.of(2, 3, 7, 8).contains(header.orientation());
        boolean fromBottom = List.of(3, 4, 6, 7).contains(header.orientation());
        int bands = raster.getNumBands();
        int largest = (1 << raster.getSampleModel().getSampleSize(0)) - 1;
        int[] line = new int[header.width() * bands];
        int[] pixel = new int[4];
        for (int y = 0; y < header.height(); y++) {
            raster.getPixels(0, fromBottom ? header.height() - 1 - y : y, header.width(), 1, line);
            for (int x = 0; x < header.width(); x++) {
                int at = (fromRight ? header.width() - 1 - x : x) * bands;
                if (palette == null) {
                    spread(line, at, bands, largest, pixel);
                } else {
                    pixel[3] = FULL;
                    palette.getComponents(line[at], pixel, 0);
                }
                convert(header.bands(), pixel);
                for (int channel = 0; channel < planes.length; channel++) {
                    planes[channel][header.isTransposed() ? x * width + y : y * width + x] = (byte) pixel[channel];
                }
            }
        }
    }

    /** Appends the image, stretched to a shape of channels, height and width. */
    void write(List<Integer> shape, ByteBuffer target) {
        int rows = shape.get(1);
        int columns = shape.get(2);
        for (int channel = 0; channel < shape.get(0); channel++) {
            byte[] plane = shape.get(0) < planes.length ? grey() : planes[channel % planes.length];
            for (int i = 0; i < rows * columns; i++) {
                target.put(average(plane, i / columns, rows, i % columns, columns));
            }
        }
    }

    /** Fills three channels and a fourth, which is alpha or black, from any number of bands. */
    private static void spread(int[] line, int at, int bands, int largest, int[] pixel) {
        for (int channel = 0; channel < 3; channel++) {
            pixel[channel] = eightBits(line[at + (bands < 3 ? 0 : channel)], largest);
        }
        pixel[3] = bands % 2 == 0 ? eightBits(line[at + bands - 1], largest) : FULL;
    }

    private static int eightBits(int sample, int largest) {
        return largest == FULL ? sample : (sample * FULL + largest / 2) / largest;
    }

    private static void convert(ImageHeader.Bands samples, int[] pixel) {
        if (samples == ImageHeader.Bands.YCBCR || samples == ImageHeader.Bands.YCCK) {
            int luma = pixel[0];
            int blue = pixel[1] - 128;
            int red = pixel[2] - 128;
            pixel[0] = Ints.constrainToRange(luma + whole(91_881 * red), 0, FULL);
            pixel[1] = Ints.constrainToRange(luma + whole(-22_554 * blue - 46_802 * red), 0, FULL);
            pixel[2] = Ints.constrainToRange(luma + whole(116_130 * blue), 0, FULL);
        }
        int background = samples == ImageHeader.Bands.PLAIN ? FULL : 0;
        for (int channel = 0; channel < 3; channel++) {
            int value = samples == ImageHeader.Bands.YCCK ? FULL - pixel[channel] : pixel[channel];
            pixel[channel] = (value * pixel[3] + background * (FULL - pixel[3]) + FULL / 2) / FULL;
        }
    }

    /** Rounds a number in units of 1/65536. */
    private static int whole(int units) {
        return (units + (1 << 15)) >> 16;
    }

    /** With the weights of ITU-R BT.601. */
    private byte[] grey() {
        byte[] grey = new byte[height * width];
        for (int i = 0; i < grey.length; i++) {
            grey[i] = (byte) whole(
                    19_595 * (planes[0][i] & 0xff) + 38_470 * (planes[1][i] & 0xff) + 7_471 * (planes[2][i] & 0xff));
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

package dev.assay.dataset.image;

import com.google.common.primitives.Ints;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An image as one plane of samples for grey, or three for red, green and blue. */
final class Picture {
    /** White, in 8 bits and in 16. */
    static final int FULL = 0xff;

    static final int DEEP_FULL = 0xffff;

    private final int height;
    private final int width;
    private final int full;
    private final char[][] planes;

    /** Turns a decoder's samples upright, and onto a white of the given value, in integers so that every JVM agrees. */
    Picture(Raster raster, @Nullable IndexColorModel palette, ImageHeader header, int full) {
        this.full = full;
        height = header.size().get(0);
        width = header.size().get(1);
        planes = new char[header.grey() ? 1 : 3][height * width];
        boolean fromRight = List.of(2, 3, 7, 8).contains(header.orientation());
        boolean fromBottom = List.of(3, 4, 6, 7).contains(header.orientation());
        int bands = raster.getNumBands();
        int[] largest = Arrays.stream(raster.getSampleModel().getSampleSize())
                .map(bits -> (1 << bits) - 1)
                .toArray();
        int[] line = new int[header.width() * bands];
        int[] pixel = new int[4];
        for (int y = 0; y < header.height(); y++) {
            raster.getPixels(0, fromBottom ? header.height() - 1 - y : y, header.width(), 1, line);
            for (int x = 0; x < header.width(); x++) {
                int at = (fromRight ? header.width() - 1 - x : x) * bands;
                if (palette == null) {
                    spread(line, at, largest, pixel);
                } else {
                    pixel[3] = FULL;
                    palette.getComponents(line[at], pixel, 0);
                    Arrays.setAll(pixel, channel -> pixel[channel] * (full / FULL));
                }
                convert(header.bands(), pixel);
                for (int channel = 0; channel < planes.length; channel++) {
                    planes[channel][header.isTransposed() ? x * width + y : y * width + x] = (char) pixel[channel];
                }
            }
        }
    }

    /** The samples of the image, stretched to a shape of channels, height and width. */
    int[] samples(List<Integer> shape) {
        int rows = shape.get(1);
        int columns = shape.get(2);
        int[] samples = new int[shape.get(0) * rows * columns];
        for (int channel = 0; channel < shape.get(0); channel++) {
            char[] plane = shape.get(0) < planes.length ? grey() : planes[channel % planes.length];
            for (int i = 0; i < rows * columns; i++) {
                samples[channel * rows * columns + i] = average(plane, i / columns, rows, i % columns, columns);
            }
        }
        return samples;
    }

    /** Whether 8 bits hold every sample exactly. */
    boolean fitsEightBits() {
        return all().allMatch(sample -> sample % (full / FULL) == 0);
    }

    int brightest() {
        return all().max().orElseThrow();
    }

    private IntStream all() {
        return Arrays.stream(planes)
                .flatMapToInt(plane -> CharBuffer.wrap(plane).chars());
    }

    /** Fills three channels and a fourth, which is alpha or black, from any number of bands. */
    private void spread(int[] line, int at, int[] largest, int[] pixel) {
        int bands = largest.length;
        for (int channel = 0; channel < 3; channel++) {
            int band = bands < 3 ? 0 : channel;
            pixel[channel] = rescale(line[at + band], largest[band]);
        }
        pixel[3] = bands % 2 == 0 ? rescale(line[at + bands - 1], largest[bands - 1]) : full;
    }

    private int rescale(int sample, int largest) {
        return largest == full ? sample : (int) (((long) sample * full + largest / 2) / largest);
    }

    private void convert(ImageHeader.Bands samples, int[] pixel) {
        if (samples == ImageHeader.Bands.YCBCR || samples == ImageHeader.Bands.YCCK) {
            int luma = pixel[0];
            long blue = pixel[1] - 128L * (full / FULL);
            long red = pixel[2] - 128L * (full / FULL);
            pixel[0] = Ints.constrainToRange(luma + whole(91_881 * red), 0, full);
            pixel[1] = Ints.constrainToRange(luma + whole(-22_554 * blue - 46_802 * red), 0, full);
            pixel[2] = Ints.constrainToRange(luma + whole(116_130 * blue), 0, full);
        }
        boolean inverted = samples == ImageHeader.Bands.YCCK || samples == ImageHeader.Bands.INKS;
        long background = samples == ImageHeader.Bands.PLAIN ? full : 0;
        long share = samples == ImageHeader.Bands.INKS ? full - pixel[3] : pixel[3];
        for (int channel = 0; channel < 3; channel++) {
            int value = inverted ? full - pixel[channel] : pixel[channel];
            pixel[channel] =
                    share == full ? value : (int) ((value * share + background * (full - share) + full / 2) / full);
        }
    }

    /** Rounds a number in units of 1/65536. */
    private static int whole(long units) {
        return (int) ((units + (1 << 15)) >> 16);
    }

    /** With the weights of ITU-R BT.601. */
    private char[] grey() {
        char[] grey = new char[height * width];
        for (int i = 0; i < grey.length; i++) {
            grey[i] = (char) whole(19_595L * planes[0][i] + 38_470L * planes[1][i] + 7_471L * planes[2][i]);
        }
        return grey;
    }

    /** The mean of the area that one new pixel covers, on a grid fine enough that every edge is a whole number. */
    private int average(char[] plane, long y, long rows, long x, long columns) {
        long sum = 0;
        for (long row = y * height / rows; row * rows < (y + 1) * height; row++) {
            long tall = overlap(row, rows, y, height);
            for (long column = x * width / columns; column * columns < (x + 1) * width; column++) {
                sum += tall * overlap(column, columns, x, width) * plane[(int) (row * width + column)];
            }
        }
        long area = (long) height * width;
        return (int) ((sum + area / 2) / area);
    }

    private static long overlap(long first, long firstLength, long second, long secondLength) {
        return Math.min((first + 1) * firstLength, (second + 1) * secondLength)
                - Math.max(first * firstLength, second * secondLength);
    }
}

package dev.assay.dataset.reading.image;

import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import org.jspecify.annotations.Nullable;

/** Turns a decoder's samples into 8-bit grey or red-green-blue on white, in integers so that every JVM agrees. */
final class Colours {
    private static final int FULL = 255;
    private static final int HALF_UNIT = 1 << 15;

    private Colours() {}

    static Picture of(Raster raster, @Nullable IndexColorModel palette, ImageHeader header) {
        int width = raster.getWidth();
        int bands = raster.getNumBands();
        int largest = (1 << raster.getSampleModel().getSampleSize(0)) - 1;
        byte[][] planes = new byte[header.grey() ? 1 : 3][width * raster.getHeight()];
        int[] line = new int[width * bands];
        int[] pixel = new int[4];
        for (int y = 0; y < raster.getHeight(); y++) {
            raster.getPixels(0, y, width, 1, line);
            for (int x = 0; x < width; x++) {
                if (palette == null) {
                    spread(line, x * bands, bands, largest, pixel);
                } else {
                    lookUp(palette, line[x], pixel);
                }
                convert(header.bands(), pixel);
                for (int channel = 0; channel < planes.length; channel++) {
                    planes[channel][y * width + x] = (byte) pixel[channel];
                }
            }
        }
        return new Picture(raster.getHeight(), width, planes);
    }

    /** The weights of ITU-R BT.601, in units of 1/65536. */
    static int grey(int red, int green, int blue) {
        return (19_595 * red + 38_470 * green + 7_471 * blue + HALF_UNIT) >> 16;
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

    private static void lookUp(IndexColorModel palette, int index, int[] pixel) {
        pixel[0] = palette.getRed(index);
        pixel[1] = palette.getGreen(index);
        pixel[2] = palette.getBlue(index);
        pixel[3] = palette.getAlpha(index);
    }

    private static void convert(ImageHeader.Bands samples, int[] pixel) {
        if (samples == ImageHeader.Bands.YCBCR || samples == ImageHeader.Bands.YCCK) {
            int luma = pixel[0];
            int blue = pixel[1] - 128;
            int red = pixel[2] - 128;
            pixel[0] = clamp(luma + ((91_881 * red + HALF_UNIT) >> 16));
            pixel[1] = clamp(luma + ((-22_554 * blue - 46_802 * red + HALF_UNIT) >> 16));
            pixel[2] = clamp(luma + ((116_130 * blue + HALF_UNIT) >> 16));
        }
        int background = samples == ImageHeader.Bands.PLAIN ? FULL : 0;
        for (int channel = 0; channel < 3; channel++) {
            int value = samples == ImageHeader.Bands.YCCK ? FULL - pixel[channel] : pixel[channel];
            pixel[channel] = (value * pixel[3] + background * (FULL - pixel[3]) + FULL / 2) / FULL;
        }
    }

    private static int clamp(int value) {
        return Math.max(0, Math.min(FULL, value));
    }
}

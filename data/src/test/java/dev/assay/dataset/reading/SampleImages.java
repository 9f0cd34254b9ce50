package dev.assay.dataset.reading;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import javax.imageio.ImageIO;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Writes image files. */
public final class SampleImages {
    private SampleImages() {}

    /** The samples are given by their position in the raster: row by row, with a pixel's bands together. */
    public static byte[] image(String format, int type, int height, int width, IntUnaryOperator sample) {
        BufferedImage image = new BufferedImage(width, height, type);
        int[] values = IntStream.range(0, height * width * image.getRaster().getNumBands())
                .map(sample)
                .toArray();
        image.getRaster().setPixels(0, 0, width, height, values);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (MemoryCacheImageOutputStream stream = new MemoryCacheImageOutputStream(bytes)) {
            ImageIO.write(image, format, stream);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static byte[] grey(int height, int width, IntUnaryOperator sample) {
        return image("png", BufferedImage.TYPE_BYTE_GRAY, height, width, sample);
    }

    /** Five grey images of 2 x 3 pixels in each folder. */
    public static void fill(Samples samples, String... folders) {
        for (int i = 0; i < folders.length * 5; i++) {
            int first = i * 6;
            samples.write(folders[i / 5] + "/" + i % 5 + ".png", grey(2, 3, index -> first + index));
        }
    }

    /** Gives a PNG file the checksums that its chunks call for, as far as they can be followed. */
    public static byte[] withSoundChecksums(byte[] png) {
        ByteBuffer file = ByteBuffer.wrap(png.clone());
        int at = 8;
        while (at + 12 <= png.length && file.getInt(at) >= 0 && file.getInt(at) <= png.length - at - 12) {
            CRC32 checksum = new CRC32();
            checksum.update(png, at + 4, file.getInt(at) + 4);
            at += file.getInt(at) + 12;
            file.putInt(at - 4, (int) checksum.getValue());
        }
        return file.array();
    }
}

package dev.assay.dataset.image;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.twelvemonkeys.imageio.stream.ByteArrayImageInputStream;
import dev.assay.dataset.files.DataLimits;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;

/**
 * An image file, known by its content. ImageIO only decompresses it: its colour management differs between versions,
 * so colours are worked out in {@link Picture}.
 */
final class ImageFile {
    static final String FORMATS = "PNG, JPEG, BMP, GIF, WebP or TIFF";

    /** An image is decoded whole before it is scaled down. */
    private static final int MOST_PIXELS = 50_000_000;

    /** The JPEG decoder fills what it cannot read with grey, and tells of it by these warnings alone. */
    private static final Pattern LOST_PIXELS =
            Pattern.compile("(?i)premature|truncated|corrupt jpeg data(?!.*extraneous)");

    private final byte[] bytes;
    private final String head;
    private final ImageHeader header;

    private interface Decoding<T> {
        T apply(ImageReader reader) throws IOException, UnreadableImage;
    }

    ImageFile(Path path) throws UnreadableImage {
        try {
            if (Files.size(path) > DataLimits.WHOLE_FILE_BYTES) {
                throw new UnreadableImage("the file is over the limit of " + DataLimits.WHOLE_FILE_BYTES + " bytes");
            }
            bytes = Files.readAllBytes(path);
        } catch (IOException e) {
            throw new UnreadableImage("the file is gone, or permission to read it is denied", e);
        }
        if (bytes.length == 0) {
            throw new UnreadableImage("the file is empty");
        }
        head = new String(Arrays.copyOf(bytes, ImageHeader.PNG_MAGIC.length()), ISO_8859_1);
        header = withReader(reader -> head.equals(ImageHeader.PNG_MAGIC)
                ? ImageHeader.ofPng(bytes)
                : isJpeg() ? ImageHeader.ofJpeg(bytes) : ImageHeader.of(reader, bytes));
        if (header.height() < 1 || header.width() < 1 || (long) header.height() * header.width() > MOST_PIXELS) {
            throw new UnreadableImage("its header claims " + header.width() + " x " + header.height()
                    + " pixels, and an image must have from 1 to " + MOST_PIXELS);
        }
    }

    /** By a file's first bytes as Latin-1. Those of other formats, such as "BM", could start a table. */
    static boolean isPngOrJpeg(String head) {
        return head.startsWith(ImageHeader.PNG_MAGIC) || head.startsWith(ImageHeader.JPEG_MAGIC);
    }

    ImageHeader header() {
        return header;
    }

    /** Returns the upright picture, in 16 bits or in 8. */
    Picture decode(boolean deep) throws UnreadableImage {
        return withReader(reader -> {
            List<String> warnings = new ArrayList<>();
            reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
            if (reader.getWidth(0) != header.width() || reader.getHeight(0) != header.height()) {
                throw new IOException("it has two headers");
            }
            BufferedImage image = isJpeg() ? null : reader.read(0);
            if (image != null) {
                image.coerceData(false);
            }
            Raster raster = image == null ? reader.readRaster(0, null) : image.getRaster();
            if (warnings.stream().anyMatch(LOST_PIXELS.asPredicate())) {
                throw new IOException(String.join("; ", warnings));
            }
            if (raster.getTransferType() == DataBuffer.TYPE_SHORT
                    || raster.getSampleModel().getSampleSize(0) > Short.SIZE
                    || raster.getNumBands() > 4) {
                throw new UnreadableImage(
                        "it has over 4 channels, or samples with a sign, a fraction or over 16 bits, which are read only from NumPy arrays");
            }
            IndexColorModel palette =
                    image != null && image.getColorModel() instanceof IndexColorModel found ? found : null;
            return new Picture(raster, palette, header, deep ? Picture.DEEP_FULL : Picture.FULL);
        });
    }

    private boolean isJpeg() {
        return head.startsWith(ImageHeader.JPEG_MAGIC);
    }

    /** The decoders also throw unchecked exceptions for damaged bytes. */
    private <T> T withReader(Decoding<T> decoding) throws UnreadableImage {
        // Not ImageIO's own stream, whose cache is a temporary file that others could read.
        try (ImageInputStream stream = new ByteArrayImageInputStream(bytes)) {
            Iterator<ImageReader> readers = ImageIO.getImageReaders(stream);
            if (!readers.hasNext()) {
                throw new UnreadableImage("despite its name, this is no " + FORMATS + " image");
            }
            ImageReader reader = readers.next();
            try {
                reader.setInput(stream, false, true);
                return decoding.apply(reader);
            } finally {
                reader.dispose();
            }
        } catch (IOException | RuntimeException e) {
            throw new UnreadableImage("the image is truncated, corrupt or of a rare kind that cannot be decoded", e);
        }
    }
}

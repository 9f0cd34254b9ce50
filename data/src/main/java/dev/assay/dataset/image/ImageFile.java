package dev.assay.dataset.image;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.twelvemonkeys.imageio.stream.ByteArrayImageInputStream;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.files.Place;
import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;

/**
 * A PNG or JPEG file, known by its content. The JDK only decompresses it: its colour management differs between
 * versions, so colours are worked out in {@link Picture}.
 */
final class ImageFile {
    /** An image is decoded whole before it is scaled down. */
    private static final int MOST_PIXELS = 50_000_000;
    /** The JPEG decoder fills what it cannot read with grey, and tells of it by these warnings alone. */
    private static final Pattern LOST_PIXELS =
            Pattern.compile("(?i)premature|truncated|corrupt jpeg data(?!.*extraneous)");

    private final Place place;
    private final byte[] bytes;
    private final ImageHeader header;

    ImageFile(Path path) {
        place = Place.of(path);
        try {
            if (Files.size(path) > DataLimits.WHOLE_FILE_BYTES) {
                throw place.refuse(
                        "the file is over the limit of " + DataLimits.WHOLE_FILE_BYTES + " bytes",
                        "Scale the image down.");
            }
            bytes = Files.readAllBytes(path);
        } catch (IOException e) {
            throw place.unreadable(e);
        }
        String head = new String(Arrays.copyOf(bytes, ImageHeader.PNG_MAGIC.length()), ISO_8859_1);
        if (!isImage(head)) {
            throw place.refuse(
                    bytes.length == 0 ? "the file is empty" : "despite its name, this is neither PNG nor JPEG",
                    "Convert it, or remove it.");
        }
        try {
            header = head.equals(ImageHeader.PNG_MAGIC) ? ImageHeader.ofPng(bytes) : ImageHeader.ofJpeg(bytes);
        } catch (IOException | RuntimeException e) {
            throw damaged(e);
        }
        if (header.height() < 1 || header.width() < 1 || (long) header.height() * header.width() > MOST_PIXELS) {
            throw place.refuse(
                    "its header claims " + header.width() + " x " + header.height()
                            + " pixels, and an image must have from 1 to " + MOST_PIXELS,
                    "Scale it down, or remove it.");
        }
    }

    /** By a file's first bytes as Latin-1. */
    static boolean isImage(String head) {
        return head.startsWith(ImageHeader.PNG_MAGIC) || head.startsWith(ImageHeader.JPEG_MAGIC);
    }

    ImageHeader header() {
        return header;
    }

    /** Returns the upright picture. The JDK's decoders also throw unchecked exceptions for damaged bytes. */
    Picture decode() {
        ImageReader reader =
                ImageIO.getImageReadersByFormatName(header.format()).next();
        List<String> warnings = new ArrayList<>();
        reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
        // Not ImageIO's own stream, whose cache is a temporary file that others could read.
        try (ImageInputStream stream = new ByteArrayImageInputStream(bytes)) {
            reader.setInput(stream, true, true);
            if (reader.getWidth(0) != header.width() || reader.getHeight(0) != header.height()) {
                throw new IOException("it has two headers");
            }
            BufferedImage image = reader.canReadRaster() ? null : reader.read(0);
            Raster raster = image == null ? reader.readRaster(0, null) : image.getRaster();
            if (warnings.stream().anyMatch(LOST_PIXELS.asPredicate())) {
                throw new IOException(String.join("; ", warnings));
            }
            IndexColorModel palette =
                    image != null && image.getColorModel() instanceof IndexColorModel found ? found : null;
            return new Picture(raster, palette, header);
        } catch (IOException | RuntimeException e) {
            throw damaged(e);
        } finally {
            reader.dispose();
        }
    }

    private InvalidDataException damaged(Exception failure) {
        String cause = "the image is truncated, corrupt or of a rare kind that cannot be decoded";
        return place.refuse(cause, "Download or save it again, or remove it.", failure);
    }
}

package dev.assay.dataset.reading;

import dev.assay.dataset.InvalidDataException;
import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;

/**
 * A PNG or JPEG file, known by its content. The JDK only decompresses it: its colour management differs between
 * versions, so colours are worked out in {@link Colours}.
 */
final class ImageFile {
    private static final Pattern LOST_PIXELS =
            Pattern.compile("(?i)premature|truncated|corrupt jpeg data(?!.*extraneous)");

    private final Place place;
    private final byte[] bytes;
    private final ImageHeader header;

    ImageFile(Path path) {
        place = Place.of(path);
        try {
            if (Files.size(path) > Limits.WHOLE_FILE_BYTES) {
                throw place.refuse(
                        "the file is over the limit of " + Limits.WHOLE_FILE_BYTES + " bytes", "Scale the image down.");
            }
            bytes = Files.readAllBytes(path);
        } catch (IOException e) {
            throw FileContent.unreadable(path, e);
        }
        header = header(bytes, place);
        if (header.height() < 1
                || header.width() < 1
                || (long) header.height() * header.width() > Limits.SOURCE_PIXELS) {
            throw place.refuse(
                    "its header claims " + header.width() + " x " + header.height()
                            + " pixels, and an image must have from 1 to " + Limits.SOURCE_PIXELS,
                    "Scale it down, or remove it.");
        }
    }

    ImageHeader header() {
        return header;
    }

    Picture decode() {
        ImageReader reader =
                ImageIO.getImageReadersByFormatName(header.format()).next();
        List<String> warnings = new ArrayList<>();
        reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
        // Cached in memory, since the default is a temporary file that others could read.
        try (ImageInputStream stream = new MemoryCacheImageInputStream(new ByteArrayInputStream(bytes))) {
            reader.setInput(stream, true, true);
            if (reader.getWidth(0) != header.width() || reader.getHeight(0) != header.height()) {
                throw new IOException("it has two headers");
            }
            Picture picture;
            if (reader.canReadRaster()) {
                picture = Colours.of(reader.readRaster(0, null), null, header);
            } else {
                BufferedImage image = reader.read(0);
                picture = Colours.of(
                        image.getRaster(),
                        image.getColorModel() instanceof IndexColorModel palette ? palette : null,
                        header);
            }
            // The JPEG decoder fills what it cannot read with grey, and only warns.
            if (warnings.stream()
                    .anyMatch(warning -> LOST_PIXELS.matcher(warning).find())) {
                throw new IOException(String.join("; ", warnings));
            }
            return picture.upright(header.orientation());
        } catch (IOException | RuntimeException e) {
            throw damaged(place, e);
        } finally {
            reader.dispose();
        }
    }

    private static ImageHeader header(byte[] bytes, Place place) {
        String start =
                new String(bytes, 0, Math.min(bytes.length, PngChunks.MAGIC.length()), StandardCharsets.ISO_8859_1);
        if (!start.equals(PngChunks.MAGIC) && !start.startsWith(JpegSegments.MAGIC)) {
            throw place.refuse(
                    bytes.length == 0 ? "the file is empty" : "despite its name, this is neither PNG nor JPEG",
                    "Convert it, or remove it.");
        }
        try {
            return start.equals(PngChunks.MAGIC) ? PngChunks.header(bytes) : JpegSegments.header(bytes);
        } catch (IOException | IndexOutOfBoundsException | BufferUnderflowException e) {
            throw damaged(place, e);
        }
    }

    private static InvalidDataException damaged(Place place, Exception cause) {
        return place.refuse(
                "the image is truncated, corrupt or of a rare kind that cannot be decoded",
                "Download or save it again, or remove it.",
                cause);
    }
}

package dev.assay.dataset.reading.image;

import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;

/**
 * Decodes PNG and JPEG. The JDK only decompresses them: its colour management differs between versions, so colours are
 * worked out in {@link Colours}.
 */
public final class Decoder {
    private static final Pattern LOST_PIXELS =
            Pattern.compile("(?i)premature|truncated|corrupt jpeg data(?!.*extraneous)");

    private Decoder() {}

    public static boolean knows(byte[] bytes) {
        return startsWith(bytes, PngChunks.MAGIC) || startsWith(bytes, JpegSegments.MAGIC);
    }

    /** For bytes that it {@link #knows}. Where they are cut short, it throws as a buffer does that is read too far. */
    public static ImageHeader header(byte[] bytes) throws IOException {
        return startsWith(bytes, PngChunks.MAGIC) ? PngChunks.header(bytes) : JpegSegments.header(bytes);
    }

    /** Returns the upright picture. The JDK's decoders may also throw unchecked exceptions for damaged bytes. */
    public static Picture decode(byte[] bytes, ImageHeader header) throws IOException {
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
        } finally {
            reader.dispose();
        }
    }

    private static boolean startsWith(byte[] bytes, String magic) {
        return new String(bytes, 0, Math.min(bytes.length, magic.length()), StandardCharsets.ISO_8859_1).equals(magic);
    }
}

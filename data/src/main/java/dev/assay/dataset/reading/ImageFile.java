package dev.assay.dataset.reading;

import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.reading.image.Decoder;
import dev.assay.dataset.reading.image.ImageHeader;
import dev.assay.dataset.reading.image.Picture;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** A PNG or JPEG file, known by its content. Whatever is wrong with it is an {@link InvalidDataException}. */
final class ImageFile {
    private static final Pattern NAME = Pattern.compile("(?is).*\\.(png|jpe?g|jfif)");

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

    static boolean hasSuffix(String fileName) {
        return NAME.matcher(fileName).matches();
    }

    ImageHeader header() {
        return header;
    }

    Picture decode() {
        try {
            return Decoder.decode(bytes, header);
        } catch (IOException | RuntimeException e) {
            throw damaged(place, e);
        }
    }

    private static ImageHeader header(byte[] bytes, Place place) {
        if (!Decoder.knows(bytes)) {
            throw place.refuse(
                    bytes.length == 0 ? "the file is empty" : "despite its name, this is neither PNG nor JPEG",
                    "Convert it, or remove it.");
        }
        try {
            return Decoder.header(bytes);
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

package dev.assay.dataset.reading.image;

import java.util.List;

/**
 * What an image file says about its pixels.
 *
 * @param height as stored, before it is turned upright
 * @param orientation Exif's number, where 1 is upright
 */
public record ImageHeader(String format, int height, int width, boolean grey, Bands bands, int orientation) {
    /** What the decoder's raw samples are. */
    public enum Bands {
        /** Grey, red-green-blue or a palette's index, with or without alpha. */
        PLAIN,
        YCBCR,
        /** Inverted, as Adobe's programs write it and others have followed. */
        CMYK,
        YCCK
    }

    /** The height and the width when upright. */
    public List<Integer> size() {
        return Picture.isTransposed(orientation) ? List.of(width, height) : List.of(height, width);
    }
}

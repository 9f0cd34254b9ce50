package dev.assay.dataset.reading;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** IDX images to predict on, with the labels that lie beside them. */
final class RawIdx {
    private static final Pattern IMAGES = Pattern.compile("(?is).*images[-_.]idx3[-_.]ubyte(\\.gz)?");
    private static final Pattern TEST = Pattern.compile("(?is)(.*[-_.])?(t10k|test)[-_.].*");

    private RawIdx() {}

    /** A folder's test images, or else its only ones. The files come sorted, so an unpacked one is before its archive. */
    static Optional<Path> find(Path folder, List<Path> files) {
        List<Path> images = files.stream()
                .filter(file -> IMAGES.matcher(name(file)).matches())
                .toList();
        List<Path> test = images.stream()
                .filter(file -> TEST.matcher(name(file)).matches())
                .toList();
        List<Path> candidates = test.isEmpty() ? images : test;
        if (candidates.stream().map(RawIdx::unpackedName).distinct().count() > 1) {
            throw Place.of(folder)
                    .refuse(
                            "it holds several files of IDX images",
                            "Name one of "
                                    + Excerpt.of(candidates.stream()
                                            .map(RawIdx::name)
                                            .toList()) + ".");
        }
        return candidates.stream().findFirst();
    }

    static void read(Path file, RawInput input) {
        Optional<byte[]> labels = labelsBeside(file).map(RawIdx::labels);
        try (FileContent content = FileContent.open(file)) {
            IdxFile images = IdxFile.images(file, content);
            Place place = Place.of(file);
            input.requireAxes(images.itemShape(), place);
            if (labels.isPresent() && labels.get().length != images.count()) {
                throw place.refuse(
                        "it has " + images.count() + " images, but the file beside it has " + labels.get().length
                                + " labels",
                        "Use the files of one dataset.");
            }
            byte[] pixels = new byte[images.itemBytes()];
            double[] values = new double[pixels.length];
            for (int row = 0; row < images.count(); row++) {
                images.readItem(pixels);
                Arrays.setAll(values, i -> Byte.toUnsignedInt(pixels[i]));
                input.values(
                        values,
                        labels.isPresent() ? Integer.toString(Byte.toUnsignedInt(labels.get()[row])) : null,
                        place);
            }
            images.requireEnd();
        }
    }

    private static Optional<Path> labelsBeside(Path images) {
        String name = unpackedName(images).replaceFirst("images([-_.])idx3", "labels$1idx1");
        return name.equals(unpackedName(images))
                ? Optional.empty()
                : Stream.of(name, name + ".gz")
                        .map(images::resolveSibling)
                        .filter(Files::isRegularFile)
                        .findFirst();
    }

    private static byte[] labels(Path file) {
        try (FileContent content = FileContent.open(file)) {
            IdxFile labels = IdxFile.labels(file, content);
            byte[] all = new byte[labels.count()];
            byte[] one = new byte[1];
            for (int row = 0; row < all.length; row++) {
                labels.readItem(one);
                all[row] = one[0];
            }
            labels.requireEnd();
            return all;
        }
    }

    private static String unpackedName(Path file) {
        return name(file).replaceFirst("(?i)\\.gz$", "");
    }

    private static String name(Path file) {
        return String.valueOf(file.getFileName());
    }
}

package dev.assay.dataset.reading;

import dev.assay.dataset.Schema;
import dev.assay.dataset.encoding.EncodingDocument;
import dev.assay.dataset.reading.image.ImageHeader;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Images in a folder for each class.
 *
 * @param test empty where the folder has no test split
 * @param strays the names of the files that are not used
 * @param notes what was assumed about the folders
 */
record ImageSource(Path folder, List<Image> train, List<Image> test, List<String> strays, List<String> notes)
        implements Source {
    /** Unless a size is given. Larger photographs would cost far more than they usually help. */
    private static final int LONGEST_SIDE = 224;

    /** One file and the name of its class. */
    record Image(Path file, String label) {}

    @Override
    public List<Path> files() {
        return images().stream().map(Image::file).toList();
    }

    @Override
    public StoredDataset read(Reading reading) {
        Place place = Place.of(folder);
        reading.requireClassification(place, "a folder of images");
        reading.noteIgnored("images", "imageSize", "channels");
        notes.forEach(reading::note);
        if (!strays.isEmpty()) {
            reading.note("Ignored " + strays.size() + (strays.size() == 1 ? " file that is" : " files that are")
                    + " not PNG or JPEG, or not in the folder of a class that is used: " + Excerpt.of(strays) + ".");
        }
        List<Image> images = images();
        List<String> classes = classes(reading);
        Limits.requireEnoughRows(train.size(), place);
        Limits.requireRowsFit(images.size(), place);
        Map<String, Integer> indices = new HashMap<>();
        classes.forEach(name -> indices.put(name, indices.size()));
        int[] labels = images.stream()
                .mapToInt(image -> indices.getOrDefault(image.label(), 0))
                .toArray();
        HoldOut holdOut = test.isEmpty()
                ? HoldOut.draw(
                        labels.length,
                        classes.size(),
                        visitor -> Arrays.stream(labels).forEach(visitor),
                        place)
                : HoldOut.from(train.size(), images.size());

        Schema schema =
                new Schema(shape(images, holdOut, reading), Schema.Storage.PIXEL, classes, EncodingDocument.pixels());
        if ((long) images.size() * schema.inputValues() > Limits.FILE_BYTES) {
            throw place.refuse(
                    images.size() + " images of the shape " + schema.inputShape() + " are over the limit of "
                            + Limits.FILE_BYTES + " bytes",
                    "Set a smaller data.imageSize, or use a sample of the images.");
        }
        ByteBuffer row = RowFile.buffer(schema.rowBytes());
        for (int i = 0; i < labels.length; i++) {
            new ImageFile(images.get(i).file()).decode().write(schema.inputShape(), row.clear());
            reading.append(row.putInt(labels[i]).flip(), labels.length);
        }
        return StoredDataset.of(reading, schema, holdOut, List.of(), StoredDataset.Packing.AS_STORED);
    }

    private List<Image> images() {
        return Stream.concat(train.stream(), test.stream()).toList();
    }

    private List<String> classes(Reading reading) {
        Set<String> trained = train.stream().map(Image::label).collect(Collectors.toSet());
        List<String> names =
                images().stream().map(Image::label).distinct().sorted().toList();
        boolean lone = trained.size() < 2 && !reading.slice();
        if (lone || names.size() > Limits.CLASSES) {
            throw Place.of(folder)
                    .refuse(
                            lone
                                    ? "there is only one class: every image is under "
                                            + Excerpt.of(List.copyOf(trained))
                                    : "it has more folders than the limit of " + Limits.CLASSES + " classes",
                            "Set data.path to the folder that has one folder of images for each class.");
        }
        List<String> absent =
                names.stream().filter(name -> !trained.contains(name)).toList();
        if (!absent.isEmpty()) {
            reading.note("These classes have no training rows: " + Excerpt.of(absent) + ".");
        }
        return Names.inClassOrder(names);
    }

    /** Like any encoding it is fitted on the training rows, but all headers are read, so that a bad one is met early. */
    private static List<Integer> shape(List<Image> images, HoldOut holdOut, Reading reading) {
        List<ImageHeader> headers = new ArrayList<>();
        for (Image image : images) {
            headers.add(new ImageFile(image.file()).header());
            reading.progress().report("Surveying", headers.size(), images.size());
        }
        List<ImageHeader> training =
                Arrays.stream(holdOut.trainingRows()).mapToObj(headers::get).toList();
        List<Integer> size = reading.options().imageSize().isEmpty()
                ? usualSize(training)
                : reading.options().imageSize();
        int channels = Objects.requireNonNullElse(
                reading.options().channels(), training.stream().allMatch(ImageHeader::grey) ? 1 : 3);
        long resized =
                headers.stream().filter(header -> !header.size().equals(size)).count();
        if (resized > 0 && reading.options().imageSize().isEmpty()) {
            reading.note("Resized " + resized + " of " + images.size() + " images to a height of " + size.get(0)
                    + " and a width of " + size.get(1) + ". Set data.imageSize to choose.");
        }
        if (reading.options().channels() == null
                && headers.stream().map(ImageHeader::grey).distinct().count() > 1) {
            reading.note("Grey and colour images are mixed, and all were read as " + (channels == 1 ? "grey" : "colour")
                    + ". Set data.channels to choose.");
        }
        return List.of(channels, size.get(0), size.get(1));
    }

    private static List<Integer> usualSize(List<ImageHeader> headers) {
        long[] medians = IntStream.range(0, 2)
                .mapToLong(axis -> headers.stream()
                        .mapToLong(header -> header.size().get(axis))
                        .sorted()
                        .toArray()[headers.size() / 2])
                .toArray();
        long longest = Math.max(LONGEST_SIDE, Math.max(medians[0], medians[1]));
        return Arrays.stream(medians)
                .mapToObj(side -> (int) Math.max(1, side * LONGEST_SIDE / longest))
                .toList();
    }
}

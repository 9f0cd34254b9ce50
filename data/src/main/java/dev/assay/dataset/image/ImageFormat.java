package dev.assay.dataset.image;

import static java.util.Objects.requireNonNullElse;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.Functions;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import dev.assay.dataset.Schema;
import dev.assay.dataset.Schema.Storage;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.image.ImageFolder.Image;
import dev.assay.dataset.rows.DataFormat;
import dev.assay.dataset.rows.HoldOut;
import dev.assay.dataset.rows.ParsedRows;
import dev.assay.dataset.rows.RowCollector;
import dev.assay.dataset.rows.RowFile;
import dev.assay.dataset.rows.Source;
import dev.assay.executor.Tensor;
import dev.assay.workflow.spec.ReadingOptions;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Images in a folder for each class. To predict on, they may lie at any depth, and one file will do. */
public final class ImageFormat implements DataFormat {
    /** Unless a size is given. Larger photographs would cost far more than they usually help. */
    private static final int LONGEST_SIDE = 224;

    public static boolean isFolderOfImages(Source source) {
        return source.tree().get().stream()
                .anyMatch(entry -> ImageFolder.isImage(entry)
                        && (source.model() != null || entry.names().size() > 1));
    }

    /** The inputs for a file of any size and colour mode. */
    public static Tensor inputs(Path file, Encoding encoding) {
        Place place = Place.of(file);
        List<Integer> shape = encoding.shape();
        encoding.requireKind("an image", place, Encoding.Kind.PIXELS);
        if (shape.size() != 3 || (shape.get(0) != 1 && shape.get(0) != 3)) {
            throw place.refuse(
                    "the model takes the shape " + shape + ", which is neither grey nor colour", "Give it arrays.");
        }
        ByteBuffer pixels = ByteBuffer.allocate(Schema.values(shape));
        new ImageFile(file).decode().write(shape, pixels);
        double[] values = new double[pixels.capacity()];
        Arrays.setAll(values, index -> Byte.toUnsignedInt(pixels.get(index)));
        return encoding.inputs(values, place);
    }

    @Override
    public boolean claims(Source source) {
        boolean named = source.model() != null && !source.isFolder() && ImageFolder.hasSuffix(source.path());
        return named || ImageFile.isImage(source.head()) || isFolderOfImages(source);
    }

    @Override
    public List<Path> files(Source source) {
        return new ImageFolder(source, note -> {})
                .images().stream().map(Image::file).toList();
    }

    @Override
    public ParsedRows read(Source source, RowCollector rows) {
        Place place = source.place();
        if (!source.isFolder()) {
            throw place.refuse(
                    "this is one image", "Set data.path to a folder that has a folder of images for each class.");
        }
        rows.requireClassification(place, "a folder of images");
        rows.noteIgnored("images", "imageSize channels");
        ImageFolder folder = new ImageFolder(source, rows::note);
        List<String> strays = folder.strays();
        if (!strays.isEmpty()) {
            rows.note("Ignored " + strays.size() + (strays.size() == 1 ? " file that is" : " files that are")
                    + " not PNG or JPEG, or not in the folder of a class that is used: " + Excerpt.of(strays) + ".");
        }
        List<Image> images = folder.images();
        int training = folder.trainingImages();
        List<String> names = Lists.transform(images, Image::label);
        List<String> classes = classes(names, Set.copyOf(names.subList(0, training)), rows);
        DataLimits.requireEnoughRows(training, place);
        DataLimits.requireRowsFit(images.size(), place);
        int[] labels = names.stream()
                .mapToInt(Functions.forMap(Names.indices(classes))::apply)
                .toArray();
        IntPredicate heldOut = training < labels.length ? row -> row >= training : HoldOut.draw(labels, place)::get;
        List<Integer> shape = shape(images, heldOut, rows);
        Schema schema = new Schema(shape, Storage.PIXEL, classes, Encoding.start(Encoding.Kind.PIXELS));
        if ((long) images.size() * schema.inputValues() > DataLimits.FILE_BYTES) {
            throw place.refuse(
                    images.size() + " images of the shape " + shape + " are over the limit of " + DataLimits.FILE_BYTES
                            + " bytes",
                    "Set a smaller data.imageSize, or use a sample of the images.");
        }
        ByteBuffer row = RowFile.buffer(schema.rowBytes());
        for (int i = 0; i < labels.length; i++) {
            if (i == training) {
                rows.startTestSplit();
            }
            new ImageFile(images.get(i).file()).decode().write(shape, row.clear());
            rows.append(row.putInt(labels[i]).flip(), labels.length);
        }
        return rows.finish(schema, place);
    }

    @Override
    public void readInputs(Source source, Schema model, InputVisitor visitor) {
        Encoding encoding = Encoding.of(model);
        if (!source.isFolder()) {
            visitor.visit(
                    inputs(source.path(), encoding),
                    null,
                    String.valueOf(source.path().getFileName()));
            return;
        }
        List<Source.Entry> all =
                source.tree().get().stream().filter(ImageFolder::isImage).toList();
        Map<String, List<Source.Entry>> byTop =
                all.stream().collect(groupingBy(entry -> entry.names().get(0).toLowerCase(Locale.ROOT)));
        Optional<List<Source.Entry>> test = Stream.of("test", "testing", "val", "valid", "validation")
                .filter(top -> byTop.containsKey(top) && (byTop.containsKey("train") || byTop.containsKey("training")))
                .findFirst()
                .map(byTop::get);
        int depth = test.isPresent() ? 1 : 0;
        Function<Source.Entry, String> folder = entry ->
                entry.names().size() > depth + 1 ? Names.normalise(entry.names().get(depth)) : "";
        List<Source.Entry> images = test.orElse(all);
        // Folders that name no class of the model's only keep the images in order.
        boolean labelled =
                images.stream().map(folder).map(Names.finder(model.classes())).anyMatch(index -> index >= 0);
        for (Source.Entry image : images) {
            String label = labelled ? Strings.emptyToNull(folder.apply(image)) : null;
            visitor.visit(inputs(image.file(), encoding), label, image.path());
        }
    }

    private static List<String> classes(List<String> labels, Set<String> trained, RowCollector rows) {
        List<String> names = labels.stream().distinct().sorted().toList();
        boolean lone = trained.size() < 2 && !rows.isPartial();
        if (lone || names.size() > DataLimits.CLASSES) {
            String cause = lone
                    ? "there is only one class: every image is under " + Excerpt.of(List.copyOf(trained))
                    : "it has more folders than the limit of " + DataLimits.CLASSES + " classes";
            Place place = rows.source().place();
            throw place.refuse(cause, "Set data.path to the folder that has one folder of images for each class.");
        }
        rows.noteUntrained(names.stream().filter(not(trained::contains)).toList());
        return Names.inClassOrder(names);
    }

    /** Like any encoding it is fitted on the training rows, but all headers are read, so that a bad one is met early. */
    private static List<Integer> shape(List<Image> images, IntPredicate heldOut, RowCollector rows) {
        ReadingOptions options = rows.source().options();
        List<ImageHeader> headers = new ArrayList<>();
        for (Image image : images) {
            headers.add(new ImageFile(image.file()).header());
            rows.progress().report("Surveying", headers.size(), images.size());
        }
        List<ImageHeader> training = IntStream.range(0, headers.size())
                .filter(heldOut.negate())
                .mapToObj(headers::get)
                .toList();
        List<Integer> size = options.imageSize().isEmpty() ? usualSize(training) : options.imageSize();
        int channels = requireNonNullElse(options.channels(), training.stream().allMatch(ImageHeader::grey) ? 1 : 3);
        long resized =
                headers.stream().filter(header -> !header.size().equals(size)).count();
        if (resized > 0 && options.imageSize().isEmpty()) {
            rows.note("Resized " + resized + " of " + images.size() + " images to a height of " + size.get(0)
                    + " and a width of " + size.get(1) + ". Set data.imageSize to choose.");
        }
        if (options.channels() == null
                && headers.stream().map(ImageHeader::grey).distinct().count() > 1) {
            rows.note("Grey and colour images are mixed, and all were read as " + (channels == 1 ? "grey" : "colour")
                    + ". Set data.channels to choose.");
        }
        return List.of(channels, size.get(0), size.get(1));
    }

    private static List<Integer> usualSize(List<ImageHeader> headers) {
        long height = median(headers, 0);
        long width = median(headers, 1);
        long longest = Longs.max(LONGEST_SIDE, height, width);
        return Stream.of(height, width)
                .map(side -> (int) Math.max(1, side * LONGEST_SIDE / longest))
                .toList();
    }

    private static int median(List<ImageHeader> headers, int axis) {
        return headers.stream()
                .mapToInt(header -> header.size().get(axis))
                .sorted()
                .toArray()[headers.size() / 2];
    }
}

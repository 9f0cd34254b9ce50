package dev.assay.dataset.image;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.Functions;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.assay.dataset.Schema;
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
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** Images in a folder for each class. To predict on, they may lie at any depth, and one file will do. */
public final class ImageFormat implements DataFormat {

    /** A few images in the rarer formats, among other files, only illustrate those. */
    public static boolean isFolderOfImages(Source source) {
        List<Source.Entry> all = source.tree().get();
        List<Source.Entry> images = all.stream()
                .filter(entry -> ImageFolder.isImage(entry)
                        && (source.model() != null || entry.names().size() > 1))
                .toList();
        return images.size() >= DataLimits.FEWEST_ROWS
                || images.size() * 2 > all.size()
                || images.stream().anyMatch(entry -> ImageFolder.hasCommonSuffix(entry.file()))
                || (source.model() == Encoding.Kind.PIXELS && !images.isEmpty());
    }

    /** The inputs for a file of any size and colour mode. */
    public static Tensor inputs(Path file, Encoding encoding) {
        Place place = Place.of(file);
        requireTakesImages(encoding, place);
        try {
            return inputs(new ImageFile(file), encoding, place);
        } catch (UnreadableImage e) {
            throw place.refuse(String.valueOf(e.getMessage()), "Download or save it again.", e);
        }
    }

    @Override
    public boolean claims(Source source) {
        boolean named = !source.isFolder() && ImageFolder.hasSuffix(source.path());
        return named || ImageFile.isPngOrJpeg(source.head()) || isFolderOfImages(source);
    }

    @Override
    public List<Path> files(Source source) {
        return new ImageFolder(source, false, note -> {})
                .images().stream().map(Image::file).toList();
    }

    @Override
    public int revision(Source source) {
        return 1;
    }

    @Override
    public ParsedRows read(Source source, RowCollector rows) {
        Place place = source.place();
        if (!source.isFolder()) {
            throw place.refuse(
                    "this is one image", "Set data.path to a folder that has a folder of images for each class.");
        }
        rows.requireClassification(place, "a folder of images");
        rows.noteIgnored("images", "imageSize channels skipUnreadable");
        ImageFolder folder = new ImageFolder(source, rows.isPartial(), rows::note);
        folder.noteUnused();
        DataLimits.requireRowsFit(folder.images().size(), place);
        ImageSurvey survey = new ImageSurvey(folder.images(), rows);
        List<Image> images = survey.images();
        int training = (int) images.stream()
                .filter(Set.copyOf(folder.trainingImages())::contains)
                .count();
        List<String> names = Lists.transform(images, Image::label);
        List<String> classes = classes(names, Set.copyOf(names.subList(0, training)), rows);
        DataLimits.requireEnoughRows(training, place);
        int[] labels = names.stream()
                .mapToInt(Functions.forMap(Names.indices(classes))::apply)
                .toArray();
        IntPredicate heldOut = training < labels.length ? row -> row >= training : HoldOut.draw(labels, place)::get;
        Schema schema = survey.schema(classes, heldOut);
        boolean deep = Encoding.of(schema).isDeep();
        if ((long) images.size() * schema.inputValues() * (deep ? Short.BYTES : 1) > DataLimits.FILE_BYTES) {
            throw place.refuse(
                    images.size() + " images of the shape " + schema.inputShape() + " are over the limit of "
                            + DataLimits.FILE_BYTES + " bytes",
                    "Set a smaller data.imageSize, or use a sample of the images.");
        }
        ByteBuffer row = RowFile.buffer(schema.inputValues() * (deep ? Double.BYTES : 1) + Integer.BYTES);
        for (int i = 0; i < labels.length; i++) {
            if (i == training) {
                rows.startTestSplit();
            }
            try {
                store(new ImageFile(images.get(i).file()).decode(deep).samples(schema.inputShape()), deep, row.clear());
            } catch (UnreadableImage e) {
                UnreadableImages unreadable = new UnreadableImages(source);
                unreadable.add(images.get(i).file(), e);
                throw unreadable.refusal(Lists.transform(images.subList(i, images.size()), Image::file));
            }
            rows.append(row.putInt(labels[i]).flip(), labels.length);
        }
        return rows.finish(schema, place);
    }

    @Override
    public void readInputs(Source source, Schema model, InputVisitor visitor) {
        Encoding encoding = Encoding.of(model);
        requireTakesImages(encoding, source.place());
        List<Source.Entry> all = source.isFolder()
                ? source.tree().get().stream().filter(ImageFolder::isImage).toList()
                : List.of(new Source.Entry(
                        source.path(), List.of(String.valueOf(source.path().getFileName()))));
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
        UnreadableImages unreadable = new UnreadableImages(source);
        int otherDepth = 0;
        for (Source.Entry image : images) {
            String label = labelled ? Strings.emptyToNull(folder.apply(image)) : null;
            try {
                ImageFile file = new ImageFile(image.file());
                visitor.visit(inputs(file, encoding, Place.of(image.file())), label, image.path());
                otherDepth += file.header().deep() == encoding.isDeep() ? 0 : 1;
            } catch (UnreadableImage e) {
                unreadable.add(image.file(), e);
            }
        }
        unreadable.report(visitor::note);
        if (otherDepth > 0) {
            visitor.note(otherDepth + " of " + images.size() + " images have "
                    + (encoding.isDeep()
                            ? "8 bits, and were multiplied by 257 to have the model's 16."
                            : "16 bits, and were divided by 257 to have the model's 8. Dim ones turn black."));
        }
    }

    private static void requireTakesImages(Encoding encoding, Place place) {
        List<Integer> shape = encoding.shape();
        encoding.requireKind("an image", place, Encoding.Kind.PIXELS);
        if (shape.size() != 3 || (shape.get(0) != 1 && shape.get(0) != 3)) {
            throw place.refuse(
                    "the model takes the shape " + shape + ", which is neither grey nor colour", "Give it arrays.");
        }
    }

    private static Tensor inputs(ImageFile file, Encoding encoding, Place place) throws UnreadableImage {
        int[] samples = file.decode(encoding.isDeep()).samples(encoding.shape());
        return encoding.inputs(Arrays.stream(samples).asDoubleStream().toArray(), place);
    }

    private static void store(int[] samples, boolean deep, ByteBuffer row) {
        for (int sample : samples) {
            if (deep) {
                row.putDouble(sample);
            } else {
                row.put((byte) sample);
            }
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
}

package dev.assay.dataset.image;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import dev.assay.dataset.Schema;
import dev.assay.dataset.Schema.Storage;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.image.ImageFolder.Image;
import dev.assay.dataset.rows.RowCollector;
import dev.assay.workflow.spec.ReadingOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Looks at every image before any is stored, to settle their shape and their depth. */
final class ImageSurvey {
    /** Unless a size is given. Larger photographs would cost far more than they usually help. */
    private static final int LONGEST_SIDE = 224;

    private final RowCollector rows;
    private final List<Surveyed> readable = new ArrayList<>();

    /**
     * One image that can be read.
     *
     * @param deep whether 8 bits would lose some of it
     * @param brightest its largest sample in 16 bits, taken as white for a file of 8
     */
    private record Surveyed(Image image, ImageHeader header, boolean deep, int brightest) {}

    ImageSurvey(List<Image> images, RowCollector rows) {
        this.rows = rows;
        UnreadableImages unreadable = new UnreadableImages(rows.source());
        for (Image image : images) {
            try {
                ImageFile file = new ImageFile(image.file());
                boolean deep = file.header().deep();
                Picture picture = deep || unreadable.areSkipped() ? file.decode(deep) : null;
                readable.add(
                        picture != null && deep
                                ? new Surveyed(image, file.header(), !picture.fitsEightBits(), picture.brightest())
                                : new Surveyed(image, file.header(), false, Picture.DEEP_FULL));
            } catch (UnreadableImage e) {
                unreadable.add(image.file(), e);
                if (!unreadable.areSkipped()) {
                    throw unreadable.refusal(Lists.transform(images, Image::file));
                }
            }
            rows.progress().report("Surveying", readable.size(), images.size());
        }
        unreadable.report(rows::note);
        long animated = readable.stream().filter(one -> one.header.frames() > 1).count();
        if (animated > 0) {
            rows.note("Read only the first frame or page of " + animated + " of " + readable.size() + " images.");
        }
    }

    /** Those that can be read. */
    List<Image> images() {
        return readable.stream().map(Surveyed::image).toList();
    }

    /** Like any encoding it is fitted on the training rows. */
    Schema schema(List<String> classes, IntPredicate heldOut) {
        List<Surveyed> training = IntStream.range(0, readable.size())
                .filter(heldOut.negate())
                .mapToObj(readable::get)
                .toList();
        List<Integer> shape = shape(Lists.transform(training, Surveyed::header));
        if (readable.stream().noneMatch(Surveyed::deep)) {
            return new Schema(shape, Storage.PIXEL, classes, Encoding.start(Encoding.Kind.PIXELS));
        }
        // A scanner of 12 bits saves 16, and its images would be all but black if divided by the largest of those.
        int brightest = training.stream().mapToInt(Surveyed::brightest).max().orElseThrow();
        int divisor = Math.max(Picture.FULL, 2 * Integer.highestOneBit(brightest) - 1);
        long shallow = readable.stream().filter(one -> !one.header.deep()).count();
        rows.note("Kept the images' 16 bits. A model gets the values divided by " + divisor + "."
                + (shallow == 0 ? "" : " The values of " + shallow + " with 8 bits were multiplied by 257 first."));
        return new Schema(shape, Storage.FLOAT, classes, Encoding.startDeepPixels(divisor));
    }

    private List<Integer> shape(List<ImageHeader> training) {
        ReadingOptions options = rows.source().options();
        List<ImageHeader> headers = Lists.transform(readable, Surveyed::header);
        List<Integer> size = options.imageSize().isEmpty() ? usualSize(training) : options.imageSize();
        int channels = requireNonNullElse(options.channels(), training.stream().allMatch(ImageHeader::grey) ? 1 : 3);
        long resized =
                headers.stream().filter(header -> !header.size().equals(size)).count();
        if (resized > 0 && options.imageSize().isEmpty()) {
            rows.note("Resized " + resized + " of " + headers.size() + " images to a height of " + size.get(0)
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

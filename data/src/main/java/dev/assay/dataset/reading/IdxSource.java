package dev.assay.dataset.reading;

import dev.assay.dataset.Schema;
import dev.assay.dataset.Schema.Storage;
import dev.assay.dataset.encoding.EncodingDocument;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Grey images and their labels in IDX files. */
record IdxSource(Pair train, @Nullable Pair test) implements Source {
    /** The two files of one split. */
    record Pair(Path images, Path labels) {}

    /** What a split turned out to hold. */
    private record Contents(List<Integer> imageShape, BitSet labels) {}

    @Override
    public List<Path> files() {
        return test == null
                ? List.of(train.images(), train.labels())
                : List.of(train.images(), train.labels(), test.images(), test.labels());
    }

    @Override
    public StoredDataset read(Reading reading) {
        reading.requireClassification(Place.of(train.labels()), "an IDX dataset");
        RowFile rows = reading.rows();
        Contents training = copy(train, null, reading);
        int trainingRows = rows.rows();
        Limits.requireEnoughRows(trainingRows, Place.of(train.images()));
        if (training.labels().cardinality() < 2 && !reading.slice()) {
            throw Place.of(train.labels())
                    .refuse(
                            "there is only one class: every label is "
                                    + training.labels().nextSetBit(0),
                            "Add images of another class.");
        }

        int classCount = training.labels().length();
        HoldOut holdOut;
        if (test == null) {
            holdOut = HoldOut.draw(rows, classCount, Place.of(train.labels()));
        } else {
            Contents testing = copy(test, training.imageShape(), reading);
            classCount = Math.max(classCount, testing.labels().length());
            holdOut = HoldOut.from(trainingRows, rows.rows());
        }
        List<String> classes =
                IntStream.range(0, classCount).mapToObj(Integer::toString).toList();
        List<String> absent = IntStream.range(0, classCount)
                .filter(label -> !training.labels().get(label))
                .mapToObj(classes::get)
                .toList();
        if (!absent.isEmpty()) {
            reading.note("These classes have no training rows: " + Excerpt.of(absent) + ".");
        }
        reading.noteIgnored("IDX files");

        List<Integer> shape =
                List.of(1, training.imageShape().get(0), training.imageShape().get(1));
        Schema schema = new Schema(shape, Storage.PIXEL, classes, EncodingDocument.pixels());
        return StoredDataset.of(reading, schema, holdOut, List.of(), StoredDataset.Packing.AS_STORED);
    }

    private static Contents copy(Pair pair, @Nullable List<Integer> shape, Reading reading) {
        try (FileContent imageContent = FileContent.open(pair.images());
                FileContent labelContent = FileContent.open(pair.labels())) {
            IdxFile images = IdxFile.images(pair.images(), imageContent);
            IdxFile labels = IdxFile.labels(pair.labels(), labelContent);
            requireMatch(pair, images, labels, shape);
            long total = (long) reading.rows().rows() + images.count();
            Limits.requireRowsFit(total, Place.of(pair.images()));

            BitSet seen = new BitSet();
            byte[] bytes = new byte[images.itemBytes() + Integer.BYTES];
            ByteBuffer row = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
            byte[] labelByte = new byte[1];
            for (int i = 0; i < images.count(); i++) {
                images.readItem(bytes);
                labels.readItem(labelByte);
                int label = Byte.toUnsignedInt(labelByte[0]);
                seen.set(label);
                row.putInt(images.itemBytes(), label);
                reading.append(row, total);
            }
            images.requireEnd();
            labels.requireEnd();
            return new Contents(images.itemShape(), seen);
        }
    }

    private static void requireMatch(Pair pair, IdxFile images, IdxFile labels, @Nullable List<Integer> shape) {
        Place place = Place.of(pair.images());
        if (images.count() != labels.count()) {
            throw place.refuse(
                    "it has " + images.count() + " images, but "
                            + Excerpt.of(pair.labels().getFileName()) + " has " + labels.count() + " labels",
                    "Use the files of one dataset.");
        }
        if (images.count() == 0) {
            throw place.refuse("it has no images", "Download or write the file again.");
        }
        if (shape != null && !shape.equals(images.itemShape())) {
            throw place.refuse(
                    "its images have the shape " + images.itemShape() + ", but the training images have " + shape,
                    "Use the files of one dataset.");
        }
    }
}

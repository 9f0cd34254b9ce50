package dev.assay.dataset.reading;

import dev.assay.crypto.Sha256;
import dev.assay.dataset.Dataset;
import dev.assay.dataset.Schema;
import dev.assay.dataset.Schema.Storage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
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
    public Dataset read(@Nullable String labelColumn, RowFile rows) {
        Fingerprint fingerprint = new Fingerprint();
        Contents training = copy(train, null, rows, fingerprint);
        int trainingRows = rows.rows();
        Limits.requireEnoughRows(trainingRows, Place.of(train.images()));
        if (training.labels().cardinality() < 2) {
            throw Place.of(train.labels())
                    .refuse(
                            "there is only one class: every label is "
                                    + training.labels().nextSetBit(0),
                            "Add images of another class.");
        }

        List<String> notes = new ArrayList<>();
        int classCount = training.labels().length();
        HoldOut holdOut;
        if (test == null) {
            holdOut = HoldOut.draw(rows, classCount, RowFile::label, Place.of(train.labels()));
            notes.add(holdOut.note());
        } else {
            Contents testing = copy(test, training.imageShape(), rows, fingerprint);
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
            notes.add("These classes have no training rows: " + Excerpt.of(absent) + ".");
        }
        if (labelColumn != null) {
            notes.add("Ignored data.label, which is for tables: IDX labels have files of their own.");
        }

        List<Integer> shape =
                List.of(1, training.imageShape().get(0), training.imageShape().get(1));
        Schema schema = new Schema(shape, Storage.PIXEL, classes, EncodingDocument.pixels());
        Sha256 sha256 = fingerprint.finish(schema, rows.rows() - trainingRows);
        return StoredDataset.of(schema, sha256, notes, rows, holdOut, (stored, target) -> target.put(stored));
    }

    private static Contents copy(Pair pair, @Nullable List<Integer> shape, RowFile rows, Fingerprint fingerprint) {
        try (FileContent imageContent = FileContent.open(pair.images());
                FileContent labelContent = FileContent.open(pair.labels())) {
            IdxFile images = IdxFile.images(pair.images(), imageContent);
            IdxFile labels = IdxFile.labels(pair.labels(), labelContent);
            requireMatch(pair, images, labels, shape);
            Limits.requireRowsFit((long) rows.rows() + images.count(), Place.of(pair.images()));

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
                rows.append(row);
                fingerprint.add(row, label);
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

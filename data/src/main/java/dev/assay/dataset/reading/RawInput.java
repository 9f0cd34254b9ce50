package dev.assay.dataset.reading;

import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Schema;
import dev.assay.executor.Tensor;
import dev.assay.workflow.spec.ReadingOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads rows to predict on, in their own order. Labels are optional, and of a dataset with a test split only that is read. */
public final class RawInput {
    private static final String IDX_IMAGES = "\0\0\b\3";

    private final Schema schema;
    private final InputEncoder encoder;
    private final BiConsumer<Tensor, Caption> visitor;
    private final Map<String, Integer> classes = new HashMap<>();

    private RawInput(Schema schema, BiConsumer<Tensor, Caption> visitor) {
        this.schema = schema;
        this.encoder = new InputEncoder(schema.encoding(), schema.inputShape());
        this.visitor = visitor;
        schema.classes().forEach(name -> classes.put(Names.look(name), classes.size()));
    }

    /**
     * Visits each row's inputs, encoded as the model's training rows were.
     *
     * @throws InvalidDataException if the files cannot be read, or do not fit the model
     */
    public static void read(Path path, Schema schema, ReadingOptions options, BiConsumer<Tensor, Caption> visitor) {
        RawInput input = new RawInput(schema, visitor);
        if (Files.isDirectory(path)) {
            input.folder(path);
        } else if (Files.isRegularFile(path)) {
            input.file(path, options);
        } else {
            throw Place.of(path)
                    .refuse(
                            "there is no such file or folder",
                            "Name a table, a text, an image, an IDX or NumPy file, or a folder of them.");
        }
    }

    Schema schema() {
        return schema;
    }

    /** Hands on one row of an array. */
    void values(double[] values, @Nullable String label, Place place) {
        visitor.accept(at(place, () -> encoder.values(values)), new Caption(null, truth(label)));
    }

    /** Refuses a row that has as many values as the model takes, but along other axes. */
    void requireAxes(List<Integer> saved, Place place) {
        List<Integer> shape = schema.inputShape();
        List<Integer> trained = schema.encoding().path("channelsLast").asBoolean()
                ? List.of(shape.get(1), shape.get(2), shape.get(0))
                : shape;
        if (longAxes(saved).size() > 1
                && longAxes(trained).size() > 1
                && !longAxes(saved).equals(longAxes(trained))) {
            throw place.refuse(
                    "its rows have the shape " + saved + ", and the model's had " + trained,
                    "Give rows like those that it was trained on.");
        }
    }

    private void file(Path file, ReadingOptions options) {
        String head = TextFile.head(file);
        if (head.startsWith(ArrayHeader.MAGIC)) {
            RawArrays.read(file, List.of(ArrayFile.of(file)), this);
        } else if (head.startsWith("PK\3\4") && head.contains(".npy")) {
            RawArrays.read(file, ArrayFile.inArchive(file), this);
        } else if (head.startsWith(IDX_IMAGES)) {
            RawIdx.read(file, this);
        } else if (RawImages.isImage(file)) {
            image(file, String.valueOf(file.getFileName()), null);
        } else if (schema.encoding().path("kind").asText().equals("characters")) {
            prompts(file, options);
        } else {
            requireKind("table", "a table", file);
            encoder.labelledTable(
                    file,
                    options,
                    (inputs, label) ->
                            visitor.accept(inputs, new Caption(null, label.isEmpty() ? null : truth(label))));
        }
    }

    private void folder(Path folder) {
        List<Path> files = RawImages.walk(folder);
        List<Path> top = files.stream()
                .filter(file -> folder.relativize(file).getNameCount() == 1)
                .toList();
        Optional<Path> idx = RawIdx.find(folder, top);
        List<ArrayFile> arrays = ArrayFile.among(top);
        List<RawImages.Found> images = RawImages.find(folder, files);
        if (idx.isPresent()) {
            RawIdx.read(idx.get(), this);
        } else if (!arrays.isEmpty() && (images.isEmpty() || arrays.stream().anyMatch(ArraySplits::namesInputs))) {
            RawArrays.read(folder, arrays, this);
        } else if (!images.isEmpty()) {
            // Folders that name no class of the model's only keep the images in order.
            boolean labelled = images.stream().anyMatch(image -> classes.containsKey(Names.look(image.folder())));
            images.forEach(image -> image(
                    image.file(), image.name(), labelled && !image.folder().isEmpty() ? image.folder() : null));
        } else {
            throw Place.of(folder)
                    .refuse(
                            "the folder has no PNG or JPEG images, no .npy files and no IDX images",
                            "For a table or an archive, name the file itself.");
        }
    }

    private void image(Path file, String name, @Nullable String label) {
        requireKind("pixels", "an image", file);
        visitor.accept(encoder.image(file), new Caption(name, truth(label)));
    }

    /** Each line is a row. A short one is filled up at its start with line feeds, or else the vocabulary's first character. */
    private void prompts(Path file, ReadingOptions options) {
        int filler = Math.max(0, schema.classes().indexOf("\n"));
        try (BufferedReader reader =
                new BufferedReader(TextFile.prose(file, options.charset()).open())) {
            long number = 0;
            for (String line = reader.readLine(); line != null; line = reader.readLine()) {
                String prompt = line;
                long[] given = at(Place.of(file).line(++number), () -> encoder.text(prompt))
                        .toLongs();
                long[] ids = new long[schema.inputValues()];
                Arrays.fill(ids, filler);
                System.arraycopy(given, 0, ids, ids.length - given.length, given.length);
                visitor.accept(Tensor.ofLongs(schema.inputShape(), ids), new Caption(null, null));
            }
        } catch (IOException e) {
            throw FileContent.unreadable(file, e);
        }
    }

    private void requireKind(String kind, String given, Path file) {
        String trained = schema.encoding().path("kind").asText();
        if (!trained.equals(kind)) {
            throw Place.of(file)
                    .refuse(
                            "it was taken for " + given + ", and the model's inputs are of the kind "
                                    + Excerpt.of(trained),
                            "Give data like that which it was trained on.");
        }
    }

    private @Nullable Integer truth(@Nullable String label) {
        return label == null || classes.isEmpty() ? null : classes.getOrDefault(Names.look(Names.normalise(label)), -1);
    }

    /** The encoder knows only "the row", so its refusal gets the place here. */
    private static Tensor at(Place place, Supplier<Tensor> encoding) {
        try {
            return encoding.get();
        } catch (InvalidDataException e) {
            throw new InvalidDataException(
                    place.words() + ": " + String.valueOf(e.getMessage()).replaceFirst("^the row: ", ""), e);
        }
    }

    private static List<Integer> longAxes(List<Integer> shape) {
        return shape.stream().filter(size -> size > 1).toList();
    }
}

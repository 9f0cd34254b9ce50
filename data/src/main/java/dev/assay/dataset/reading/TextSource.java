package dev.assay.dataset.reading;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.encoding.EncodingDocument;
import dev.assay.workflow.spec.ReadingOptions;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;

/** Plain text, from which a model learns to predict each next character. */
record TextSource(Path path) implements Source {
    @Override
    public List<Path> files() {
        return List.of(path);
    }

    @Override
    public StoredDataset read(Reading reading) {
        Place place = Place.of(path);
        reading.requireClassification(place, "a text");
        TextFile text = TextFile.prose(path, reading.options().charset());
        text.note().ifPresent(reading::note);
        if (reading.options().format() == null && reading.options().context() == null) {
            reading.note("Read the file as plain text, to predict each next character. For a table, set data.label.");
        }
        reading.noteIgnored("plain text", "format", "charset", "context");
        Windows windows = new Windows(reading, Windows.context(reading), place);
        try (Reader reader = text.open()) {
            forEachCharacter(reader, windows::add);
        } catch (IOException e) {
            throw FileContent.unreadable(path, e);
        }
        windows.end();
        int[] characters = windows.distinct();
        if (characters.length > ReadingOptions.LARGEST_VOCABULARY) {
            throw place.refuse(
                    "it has more different characters than the limit of " + ReadingOptions.LARGEST_VOCABULARY,
                    "Check that it is text, and set data.charset.");
        }
        if (Arrays.binarySearch(characters, '\ufffd') >= 0) {
            reading.note("The text holds U+FFFD, the mark of bytes that were not text. Check data.charset.");
        }
        List<String> vocabulary =
                Arrays.stream(characters).mapToObj(Character::toString).toList();
        ObjectNode encoding = EncodingDocument.start("characters");
        vocabulary.forEach(encoding.putArray("vocabulary")::add);
        return windows.dataset(
                vocabulary,
                character -> Arrays.binarySearch(characters, character),
                HoldOut.draw(reading.rows().rows(), place),
                encoding);
    }

    /** Visits code points, with a line feed for any line end and without byte order marks. */
    private static void forEachCharacter(Reader reader, IntConsumer visitor) throws IOException {
        char[] block = new char[1 << 14];
        char previous = 0;
        for (int count = reader.read(block); count >= 0; count = reader.read(block)) {
            for (int i = 0; i < count; i++) {
                char unit = block[i];
                if (Character.isSurrogatePair(previous, unit)) {
                    visitor.accept(Character.toCodePoint(previous, unit));
                } else if (unit == '\r') {
                    visitor.accept('\n');
                } else if (!Character.isHighSurrogate(unit) && unit != '\ufeff' && (unit != '\n' || previous != '\r')) {
                    visitor.accept(unit);
                }
                previous = unit;
            }
        }
    }
}

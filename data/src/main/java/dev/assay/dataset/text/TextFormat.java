package dev.assay.dataset.text;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.assay.dataset.Schema;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.files.TextFile;
import dev.assay.dataset.rows.DataFormat;
import dev.assay.dataset.rows.OtherFormat;
import dev.assay.dataset.rows.ParsedRows;
import dev.assay.dataset.rows.RowCollector;
import dev.assay.dataset.rows.Source;
import dev.assay.dataset.rows.Windows;
import dev.assay.dataset.table.TableLayout;
import dev.assay.executor.Tensor;
import dev.assay.workflow.spec.ReadingOptions;
import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;

/** Plain text, from which a model learns to predict each next character. */
public final class TextFormat implements DataFormat {
    private static final int PROMPT_CHARACTERS = 1 << 24;

    /** Spreadsheets save tables as .txt too, so that name alone does not decide. */
    @Override
    public boolean claims(Source source) {
        ReadingOptions options = source.options();
        String name = Source.lowerCaseName(source.path());
        if (source.isFolder()) {
            return false;
        }
        if (source.model() != null) {
            return source.model() == Encoding.Kind.CHARACTERS;
        }
        if (options.format() != null) {
            return options.format() == ReadingOptions.Format.TEXT;
        }
        boolean optionsOfTables = source.label() != null || options.separator() != null || options.header() != null;
        if (optionsOfTables || name.matches("(?s).*\\.[ct]sv(\\.gz)?")) {
            return false;
        }
        return options.context() != null
                || (name.matches("(?s).*\\.(txt|text|md)(\\.gz)?") && !TableLayout.looksTabular(open(source)));
    }

    @Override
    public ParsedRows read(Source source, RowCollector rows) {
        Place place = source.place();
        rows.requireWhole();
        rows.requireClassification(place, "a text");
        TextFile text = open(source);

        if (source.options().format() == null && source.options().context() == null) {
            rows.note("Read the file as plain text, to predict each next character. For a table, set data.label.");
        }
        rows.noteIgnored("plain text", "format charset context");
        Windows windows = new Windows(rows, source.options().context(), place);
        try (Reader reader = text.open()) {
            forEachCharacter(reader, windows::add);
        } catch (IOException e) {
            throw place.unreadable(e);
        }
        windows.end();
        text.note().ifPresent(rows::note);
        int[] characters = windows.distinct();
        if (characters.length > ReadingOptions.LARGEST_VOCABULARY) {
            throw place.refuse(
                    "it has more different characters than the limit of " + ReadingOptions.LARGEST_VOCABULARY,
                    "Check that it is text, and set data.charset.");
        }
        if (Ints.contains(characters, '\ufffd')) {
            rows.note("The text holds U+FFFD, the mark of bytes that were not text. Check data.charset.");
        }
        List<String> vocabulary =
                Arrays.stream(characters).mapToObj(Character::toString).toList();
        ObjectNode encoding = Encoding.start(Encoding.Kind.CHARACTERS);
        vocabulary.forEach(encoding.putArray("vocabulary")::add);
        return windows.finish(vocabulary, character -> Arrays.binarySearch(characters, character), encoding);
    }

    /** Each line is a row. A short one is filled up at its start with line feeds, or else the vocabulary's first character. */
    @Override
    public void readInputs(Source source, Schema model, InputVisitor visitor) {
        Encoding encoding = Encoding.of(model);
        open(source)
                .forEachLine(
                        PROMPT_CHARACTERS,
                        place -> place.refuse(
                                "the line is longer than the limit of " + PROMPT_CHARACTERS + " characters",
                                "Put each prompt on a line of its own."),
                        (line, number) -> {
                            long[] given = ids(line, encoding, source.place().line(number));
                            long[] filler = new long[model.inputValues() - given.length];
                            Arrays.fill(filler, Math.max(0, model.classes().indexOf("\n")));
                            visitor.visit(Tensor.ofLongs(model.inputShape(), Longs.concat(filler, given)), null, null);
                        });
    }

    /** The ids of a text's last characters, up to the model's context. */
    public static long[] ids(String text, Encoding encoding, Place place) {
        encoding.requireKind("text", place, Encoding.Kind.CHARACTERS);
        List<String> vocabulary = Encoding.texts(encoding.document().path("vocabulary"));
        int[] characters = text.replaceAll("\r\n?", "\n")
                .replace("\ufeff", "")
                .codePoints()
                .toArray();
        long[] ids = new long[Math.min(Schema.values(encoding.shape()), characters.length)];
        for (int i = 0; i < ids.length; i++) {
            String character = Character.toString(characters[characters.length - ids.length + i]);
            ids[i] = vocabulary.indexOf(character);
            if (ids[i] < 0) {
                throw place.refuse(
                        "the character " + Excerpt.of(character) + " is not in the model's vocabulary",
                        "Remove or replace it.");
            }
        }
        return ids;
    }

    private static TextFile open(Source source) {
        return OtherFormat.text(source, "plain text");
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
                } else if (!Character.isHighSurrogate(unit) && unit != '\ufeff' && (unit != '\n' || previous != '\r')) {
                    visitor.accept(unit == '\r' ? '\n' : unit);
                }
                previous = unit;
            }
        }
    }
}

package dev.assay.dataset.table;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.files.TextFile;
import java.io.FilterReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;

/**
 * Streams the rows of a text file that has the given separator.
 *
 * @param separator a space stands for any run of spaces and tabs
 * @param keepsSpaces whether spaces around a cell are part of it
 */
record RowReader(TextFile file, char separator, boolean keepsSpaces) {
    /** It also bounds how much of a file an unclosed quote can pull into memory. */
    static final int ROW_CHARACTERS = 2_000_000;

    RowReader(TextFile file, char separator) {
        this(file, separator, false);
    }

    Place place() {
        return Place.of(file.path());
    }

    boolean isSpaced() {
        return separator == ' ';
    }

    /** The row on a line that an earlier reading found one on, or else the next. */
    Optional<Row> rowAt(long line) {
        List<Row> found = new ArrayList<>();
        read(line, 1, found::add);
        return found.stream().findFirst();
    }

    /** Visits at most so many rows that are not blank, from a line on. */
    void read(long firstLine, long most, Consumer<Row> visitor) {
        // Empty lines are skipped here and not by the parser, so that each row knows the line on which it starts.
        CSVFormat format = CSVFormat.RFC4180
                .builder()
                .setDelimiter(separator)
                .setIgnoreSurroundingSpaces(!keepsSpaces)
                // This mode gives null for the nothing between two spaces, and keeps a cell of two quotes.
                .setQuoteMode(isSpaced() ? QuoteMode.ALL_NON_NULL : null)
                .get();
        try (MeteredReader text = new MeteredReader(file, isSpaced());
                CSVParser parser = format.parse(text)) {
            Iterator<CSVRecord> records = parser.iterator();
            long left = most;
            while (left > 0 && text.startRow(parser.getCurrentLineNumber() + 1, records)) {
                List<String> padded = Arrays.asList(records.next().values());
                Row row = new Row(
                        text.line,
                        padded.stream()
                                .filter(Objects::nonNull)
                                .map(Names::unpad)
                                .toList(),
                        Lists.transform(padded, Strings::nullToEmpty));
                if (row.line() >= firstLine && row.width() > 0) {
                    left--;
                    visitor.accept(row);
                }
            }
        } catch (IOException e) {
            throw place().unreadable(e);
        }
    }

    /** Stops a row that never ends before the parser has it in memory, and hides the byte order mark from it. */
    private static final class MeteredReader extends FilterReader {
        private final Place file;
        private final boolean tabsAreSpaces;
        private long line;
        private long rowCharacters;

        MeteredReader(TextFile text, boolean tabsAreSpaces) {
            super(text.open());
            this.tabsAreSpaces = tabsAreSpaces;
            file = Place.of(text.path());
        }

        boolean startRow(long start, Iterator<CSVRecord> records) {
            line = start;
            rowCharacters = 0;
            try {
                return records.hasNext();
            } catch (UncheckedIOException e) {
                // The file's own failures arrive as refusals, which leaves the parser's complaints about quotes.
                String wayOut = "Put quotes around the whole cell, and double each quote inside it.";
                throw file.line(line).refuse("a quote is not closed, or text follows its closing quote", wayOut, e);
            }
        }

        @Override
        public int read(char[] target, int offset, int length) throws IOException {
            if (rowCharacters > ROW_CHARACTERS) {
                String cause = "the row is longer than the limit of " + ROW_CHARACTERS + " characters";
                throw file.line(line).refuse(cause, "Look for a quote that is not closed, or use fewer columns.");
            }
            int count = super.read(target, offset, length);
            if (line == 1 && rowCharacters == 0 && count > 0 && target[offset] == '\ufeff') {
                System.arraycopy(target, offset + 1, target, offset, --count);
                if (count == 0) {
                    count = super.read(target, offset, length);
                }
            }
            for (int at = offset; tabsAreSpaces && at < offset + count; at++) {
                target[at] = target[at] == '\t' ? ' ' : target[at];
            }
            rowCharacters += count;
            return count;
        }
    }
}

package dev.assay.dataset.files;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.util.function.Supplier;

/**
 * Asks for the character set only where plain ASCII ends. Finding that place can take all of a file, and a row that never
 * ends is to be refused long before.
 */
final class AsciiFirstReader extends Reader {
    private static final int BLOCK_BYTES = 1 << 16;

    private final FileContent content;
    private final Supplier<Charset> charset;
    private Reader current = Reader.nullReader();
    private boolean ascii = true;

    AsciiFirstReader(FileContent content, Supplier<Charset> charset) {
        this.content = content;
        this.charset = charset;
    }

    /** A zero byte is not plain, since it is a sign of UTF-16. */
    static boolean isPlain(byte[] bytes) {
        for (byte unit : bytes) {
            if (unit <= 0) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int read(char[] target, int offset, int length) throws IOException {
        int count = current.read(target, offset, length);
        if (count >= 0 || !ascii) {
            return count;
        }
        byte[] block = content.readNBytes(BLOCK_BYTES);
        ascii = block.length == BLOCK_BYTES && isPlain(block);
        current = ascii
                ? new StringReader(new String(block, US_ASCII))
                : new InputStreamReader(
                        new SequenceInputStream(new ByteArrayInputStream(block), content), charset.get());
        return current.read(target, offset, length);
    }

    @Override
    public void close() {
        content.close();
    }
}

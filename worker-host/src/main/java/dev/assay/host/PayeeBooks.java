package dev.assay.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.assay.crypto.AtomicFile;
import dev.assay.workflow.chain.ChainJob;
import dev.assay.workflow.chain.Cheque;
import dev.assay.workflow.chain.PayeeBook;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A host's books of the jobs that pay it in tokens, each in a file. They hold its cheques, and so are worth money. */
public final class PayeeBooks {
    private static final Logger LOG = LoggerFactory.getLogger(PayeeBooks.class);

    private final Path folder;
    private final Map<JobKey, PayeeBook> books = new ConcurrentHashMap<>();

    public PayeeBooks(Path hostFolder) throws IOException {
        this.folder = hostFolder.resolve("cheques");
        if (Files.isDirectory(folder)) {
            try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.json")) {
                files.forEach(this::read);
            }
        }
    }

    public List<PayeeBook> all() {
        return books.values().stream()
                .sorted(Comparator.comparingLong(PayeeBook::sinceEpochMillis))
                .toList();
    }

    Optional<PayeeBook> of(JobKey job) {
        return Optional.ofNullable(books.get(job));
    }

    /** Keeps the book that the job has, if it has one, and returns it. */
    synchronized PayeeBook open(PayeeBook fresh) {
        PayeeBook known = books.get(fresh.job());
        return known != null ? known : keep(fresh);
    }

    synchronized PayeeBook change(JobKey job, UnaryOperator<PayeeBook> change) {
        PayeeBook before = requireNonNull(books.get(job));
        PayeeBook after = change.apply(before);
        return after.equals(before) ? before : keep(after);
    }

    /** Takes the cheque from a copy of a book, which may have been changed since. */
    void keepCheque(PayeeBook copy) {
        Cheque cheque = copy.cheque();
        if (cheque != null) {
            var unused = change(copy.job(), book -> book.with(cheque));
        }
    }

    private PayeeBook keep(PayeeBook book) {
        try {
            // By its key on the chain, so that an owner cannot have one job's file replace another's.
            Path file = Files.createDirectories(folder)
                    .resolve(ChainJob.keyOf(book.job()).hex() + ".json");
            AtomicFile.writeDurably(file, ByteBuffer.wrap(Json.pretty(book).getBytes(UTF_8)), folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        books.put(book.job(), book);
        return book;
    }

    private void read(Path file) {
        try {
            PayeeBook book = Json.MAPPER.readValue(file.toFile(), PayeeBook.class);
            if (book.version() != PayeeBook.VERSION) {
                throw new IOException("it has format " + book.version() + ", which takes a newer Assay");
            }
            books.put(book.job(), book);
        } catch (IOException | RuntimeException e) {
            LOG.warn("The cheque in {} will not be cashed: {}", file, Text.harmless(e.getMessage()));
        }
    }
}

package dev.assay.store.folder;

import dev.assay.crypto.Sha256;
import dev.assay.crypto.Statement;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongConsumer;

/** The files of a folder, by their names with slashes. */
public record FolderContent(SortedMap<String, Digest> files) {
    /** What tells one file from another. */
    public record Digest(long bytes, Sha256 sha256) {}

    /** Reads the files. The listener hears of each one's size once it is read. */
    public static FolderContent of(Map<String, Path> files, LongConsumer progress) throws IOException {
        SortedMap<String, Digest> digests = new TreeMap<>();
        for (Map.Entry<String, Path> file : files.entrySet()) {
            MessageDigest hash = Sha256.newDigest();
            long bytes = Files.copy(file.getValue(), new DigestOutputStream(OutputStream.nullOutputStream(), hash));
            digests.put(file.getKey(), new Digest(bytes, Sha256.finish(hash)));
            progress.accept(bytes);
        }
        return new FolderContent(digests);
    }

    public Sha256 sha256() {
        Statement all = Statement.of("assay/folder/1").number(files.size());
        files.forEach((name, file) -> all.text(name).number(file.bytes).hash(file.sha256));
        return all.sha256();
    }

    public long bytes() {
        return files.values().stream().mapToLong(Digest::bytes).sum();
    }
}

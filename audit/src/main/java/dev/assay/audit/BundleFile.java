package dev.assay.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import dev.assay.crypto.Identity;
import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Signature;
import dev.assay.crypto.Statement;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import io.temporal.api.history.v1.History;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** A {@link Bundle} as {@code audit.zip}. Its manifest lists the hash of every other file, and the owner signs that. */
public final class BundleFile {
    /** The folder that has the files of the job that repeated this one. */
    static final String REPETITION = "repetition/";

    private static final int JOB_FORMAT = 1;
    // A number of its own, so that a release which knows only jobs asks for a newer one, and does not report a forgery.
    private static final int REQUEST_FORMAT = 2;
    private static final int REPEATED_JOB_FORMAT = 3;
    private static final String MANIFEST = "manifest.json";
    private static final String KEYS = "keys.json";
    private static final String RESULT = "result.json";

    // A history of 50 MiB, the server's limit, as JSON.
    private static final int LARGEST_FILE_BYTES = 200 << 20;

    private BundleFile() {}

    private record Contents(int version, Map<String, Sha256> files, Signature signature) {}

    private record Keys(PublicIdentity owner, Map<HostName, PublicIdentity> hosts) {}

    public static byte[] write(Bundle bundle, Identity signer) throws IOException {
        var bytes = new ByteArrayOutputStream();
        Map<String, Sha256> hashes = new TreeMap<>();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.setLevel(Deflater.BEST_SPEED);
            write(zip, "", bundle, hashes);
            if (bundle.repetition() != null) {
                write(zip, REPETITION, bundle.repetition(), hashes);
            }
            add(zip, MANIFEST, Json.pretty(new Contents(format(bundle), hashes, signer.sign(statement(hashes)))));
        }
        return bytes.toByteArray();
    }

    private static void write(ZipOutputStream zip, String folder, Bundle bundle, Map<String, Sha256> hashes)
            throws IOException {
        hashes.put(folder + RESULT, add(zip, folder + RESULT, Json.pretty(bundle.result())));
        hashes.put(folder + KEYS, add(zip, folder + KEYS, Json.pretty(new Keys(bundle.owner(), bundle.hosts()))));
        JsonFormat.Printer printer = JsonFormat.printer().omittingInsignificantWhitespace();
        for (int run = 1; run <= bundle.histories().size(); run++) {
            String name = folder + historyName(run);
            hashes.put(name, add(zip, name, printer.print(bundle.histories().get(run - 1))));
        }
    }

    /** Reads a bundle, and returns only if the owner that it names signed every file of it. */
    public static Bundle read(Path file) throws IOException {
        try (ZipFile zip = new ZipFile(file.toFile())) {
            byte[] manifest = bytes(zip, MANIFEST);
            int version =
                    parse(MANIFEST, manifest, JsonNode.class).path("version").asInt();
            if (version < JOB_FORMAT || version > REPEATED_JOB_FORMAT) {
                throw new AuditException(MANIFEST, "the bundle has format " + version + ", which takes a newer Assay");
            }
            Contents contents = parse(MANIFEST, manifest, Contents.class);
            if (contents.files == null || contents.signature == null || contents.files.containsValue(null)) {
                throw new AuditException(MANIFEST, "it does not list the files with a signature");
            }
            Keys keys = parse(KEYS, signed(zip, contents, KEYS), Keys.class);
            try {
                requireNonNull(keys.owner).verify(statement(contents.files), contents.signature);
            } catch (RuntimeException e) {
                throw new AuditException(MANIFEST, "the owner's signature is not valid");
            }
            int inFolder = (int) contents.files.keySet().stream()
                    .filter(name -> name.startsWith(REPETITION))
                    .count();
            Bundle bundle = read(zip, contents, "", contents.files.size() - inFolder);
            if (inFolder > 0) {
                bundle = bundle.repeatedBy(read(zip, contents, REPETITION, inFolder));
            }
            if (zip.stream().filter(entry -> !entry.isDirectory()).count() != contents.files.size() + 1) {
                throw new AuditException(MANIFEST, "the bundle holds a file that the owner did not sign");
            }

            if (version != format(bundle)) {
                throw new AuditException(
                        MANIFEST, "it names format " + version + ", and the files are of format " + format(bundle));
            }
            return bundle;
        } catch (ZipException | EOFException e) {
            throw new AuditException(file.toString(), "it is not a whole zip file");
        }
    }

    private static Bundle read(ZipFile zip, Contents contents, String folder, int files) throws IOException {
        List<History> histories = new ArrayList<>();
        for (int run = 1; run <= files - 2; run++) {
            String name = folder + historyName(run);
            histories.add(history(name, signed(zip, contents, name)));
        }
        Keys keys = parse(folder + KEYS, signed(zip, contents, folder + KEYS), Keys.class);
        JsonNode result = parse(folder + RESULT, signed(zip, contents, folder + RESULT), JsonNode.class);
        return new Bundle(keys.owner, Objects.requireNonNullElse(keys.hosts, Map.of()), result, histories);
    }

    static String historyName(int run) {
        return String.format(Locale.ROOT, "histories/%04d.json", run);
    }

    private static int format(Bundle bundle) {
        return bundle.isRequest() ? REQUEST_FORMAT : bundle.repetition() == null ? JOB_FORMAT : REPEATED_JOB_FORMAT;
    }

    private static Statement statement(Map<String, Sha256> files) {
        Statement statement = Statement.of("assay/bundle/1").number(files.size());
        new TreeMap<>(files).forEach((name, hash) -> statement.text(name).hash(hash));
        return statement;
    }

    private static Sha256 add(ZipOutputStream zip, String name, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        zip.putNextEntry(new ZipEntry(name));
        zip.write(bytes);
        return Sha256.of(bytes);
    }

    private static byte[] signed(ZipFile zip, Contents contents, String name) throws IOException {
        byte[] bytes = bytes(zip, name);
        if (!Sha256.of(bytes).equals(contents.files.get(name))) {
            throw new AuditException(name, "it is not the file that the owner signed");
        }
        return bytes;
    }

    private static byte[] bytes(ZipFile zip, String name) throws IOException {
        ZipEntry entry = zip.getEntry(name);
        if (entry == null) {
            throw new AuditException(name, "it is missing from the bundle");
        }
        try (InputStream in = zip.getInputStream(entry)) {
            byte[] bytes = in.readNBytes(LARGEST_FILE_BYTES + 1);
            if (bytes.length > LARGEST_FILE_BYTES) {
                throw new AuditException(name, "it is larger than any history can be");
            }
            return bytes;
        }
    }

    private static <T> T parse(String name, byte[] json, Class<T> type) {
        try {
            return requireNonNull(Json.parse(json, type));
        } catch (RuntimeException e) {
            throw new AuditException(name, "it is malformed");
        }
    }

    private static History history(String name, byte[] json) {
        History.Builder history = History.newBuilder();
        try {
            JsonFormat.parser().ignoringUnknownFields().merge(new String(json, UTF_8), history);
        } catch (InvalidProtocolBufferException e) {
            throw new AuditException(name, "it is not a Temporal history");
        }
        return history.build();
    }
}

package dev.assay.store;

import dev.assay.crypto.BufferStreams;
import dev.assay.crypto.Sha256;
import dev.assay.workflow.blob.BlobRef;
import java.io.EOFException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import software.amazon.awssdk.awscore.presigner.PresignedRequest;
import software.amazon.awssdk.core.sync.ResponseTransformer;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Blobs as the objects of an S3-compatible bucket. The owner's are named by their SHA-256, and a host's at random. */
public final class S3Store implements BlobStore, DirectAccess {
    private static final String BLOBS = "blobs/";
    private static final int RANGE_NOT_SATISFIABLE = 416;

    private final S3Bucket bucket;

    /** Does not connect yet. Throws {@link IllegalArgumentException} for a location or variables that cannot work. */
    public S3Store(String location, Map<String, String> environment) {
        this.bucket = S3Bucket.open(location, environment);
    }

    @Override
    public BlobRef put(ByteBuffer bytes) {
        Sha256 hash = BlobContent.sha256(bytes);
        bucket.write(BLOBS + hash.hex(), bytes);
        return new BlobRef(hash.hex(), bytes.remaining(), hash);
    }

    @Override
    public ByteBuffer read(BlobRef blob) {
        var whole = request(blob)
                .overrideConfiguration(S3Bucket.within(BlobContent.length(blob)))
                .build();
        // What the reader throws the SDK would take for its own failure, so the lengths are compared outside it.
        ByteBuffer bytes = fetch(blob, whole, (reply, body) -> {
                    if (reply.contentLength() != blob.size()) {
                        body.abort();
                        return Optional.<ByteBuffer>empty();
                    }
                    ByteBuffer all = BlobContent.allocate(blob);
                    BufferStreams.fill(all, body);
                    if (all.hasRemaining()) {
                        throw new EOFException("the answer was cut short");
                    }
                    return Optional.of(all.flip());
                })
                .orElseThrow(() -> new BadBlobException(blob, "has not the stated " + blob.size() + " bytes"));
        return BlobContent.requireHash(blob, bytes);
    }

    @Override
    public byte[] head(BlobRef blob, int most) {
        try {
            return fetch(
                    blob,
                    request(blob)
                            .range("bytes=0-" + (most - 1))
                            .overrideConfiguration(S3Bucket.within(most))
                            .build(),
                    (reply, body) -> body.readNBytes(most));
        } catch (StoreUnavailableException e) {
            if (e.getCause() instanceof S3Exception empty && empty.statusCode() == RANGE_NOT_SATISFIABLE) {
                return new byte[0];
            }
            throw e;
        }
    }

    /** By a read, since the answer to {@code HEAD} does not tell a missing bucket from a missing blob. */
    @Override
    public boolean has(BlobRef blob) {
        try {
            var unused = head(blob, 1);
            return true;
        } catch (BadBlobException e) {
            return false;
        }
    }

    @Override
    public void free(Collection<BlobRef> blobs) {
        blobs.forEach(blob -> bucket.remove(BLOBS + blob.id()));
    }

    @Override
    public Optional<NamedBlobs> named() {
        return Optional.of(new S3Names(bucket));
    }

    @Override
    public Optional<DirectAccess> direct() {
        return Optional.of(this);
    }

    @Override
    public BlobStore keepingRecent() {
        return new RecentBlobs(this);
    }

    @Override
    public Pass toRead(BlobRef blob) {
        return pass(
                blob,
                bucket.signer()
                        .presignGetObject(sign -> sign.signatureDuration(LIFETIME)
                                .getObjectRequest(request(blob).build())));
    }

    @Override
    public Pass toWrite(long size, Sha256 sha256) {
        BlobRef blob = new BlobRef(UUID.randomUUID().toString().replace("-", ""), size, sha256);
        return pass(
                blob,
                bucket.signer()
                        .presignPutObject(sign -> sign.signatureDuration(LIFETIME)
                                .putObjectRequest(request -> request.bucket(bucket.name())
                                        .key(key(blob))
                                        .contentLength(size)
                                        .checksumSHA256(Base64.getEncoder()
                                                .encodeToString(HexFormat.of().parseHex(sha256.hex())))
                                        .ifNoneMatch("*"))));
    }

    private <T> T fetch(BlobRef blob, GetObjectRequest request, ResponseTransformer<GetObjectResponse, T> reader) {
        try {
            return bucket.ask(s3 -> s3.getObject(request, reader));
        } catch (NoSuchKeyException e) {
            throw new BadBlobException(blob, "is not in the store");
        }
    }

    private GetObjectRequest.Builder request(BlobRef blob) {
        return GetObjectRequest.builder().bucket(bucket.name()).key(key(blob));
    }

    private String key(BlobRef blob) {
        return bucket.prefix() + BLOBS + blob.id();
    }

    /** The host and the length are signed too, but every client sends those by itself. */
    private static Pass pass(BlobRef blob, PresignedRequest signed) {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        signed.signedHeaders().forEach((name, values) -> headers.put(name, String.join(",", values)));
        List.of("host", "content-length").forEach(headers::remove);
        return new Pass(blob, URI.create(signed.url().toString()), headers);
    }
}

package dev.assay.store;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;

/** Named blobs in a bucket: an object for each version, under the name. */
final class S3Names extends NamedBlobs {
    private final S3Bucket bucket;

    S3Names(S3Bucket bucket) {
        this.bucket = bucket;
    }

    @Override
    List<String> versions(String name) {
        String folder = bucket.prefix() + key(name, "");
        return bucket.ask(s3 -> s3
                .listObjectsV2Paginator(request ->
                        request.bucket(bucket.name()).prefix(folder).overrideConfiguration(S3Bucket.within(0)))
                .contents()
                .stream()
                .map(object -> object.key().substring(folder.length()))
                .toList());
    }

    @Override
    void write(String name, String version, byte[] bytes) {
        bucket.write(key(name, version), ByteBuffer.wrap(bytes));
    }

    @Override
    Optional<byte[]> read(String name, String version) {
        try {
            return Optional.of(bucket.ask(s3 -> s3.getObjectAsBytes(request -> request.bucket(bucket.name())
                            .key(bucket.prefix() + key(name, version))
                            .overrideConfiguration(S3Bucket.within(0))))
                    .asByteArray());
        } catch (NoSuchKeyException e) {
            return Optional.empty();
        }
    }

    @Override
    void remove(String name, String version) {
        bucket.remove(key(name, version));
    }

    private static String key(String name, String version) {
        return "by.name/" + name + "/" + version;
    }
}

package dev.assay.store;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A kind of store that has a service of its own, and all that the rest of Assay knows of it. To add a kind, add it to
 * {@link #ALL}.
 *
 * @param form what its locations look like, beginning with their scheme
 * @param advice what to check when it does not answer
 * @param secrets the environment's variables that give access to it, which no host may have
 */
public record StoreService(String form, Function<String, BlobStore> opener, String advice, List<String> secrets) {
    public static final List<StoreService> ALL = List.of(new StoreService(
            "s3://BUCKET/PREFIX",
            location -> new S3Store(location, System.getenv()),
            "Check that the bucket exists, AWS_ENDPOINT_URL, and the credentials.",
            List.of("AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")));

    /** Empty for a folder, a Kubo node, and an unknown scheme. */
    public static Optional<StoreService> at(String location) {
        return ALL.stream()
                .filter(service -> location.regionMatches(true, 0, service.form, 0, service.form.indexOf("//") + 2))
                .findFirst();
    }

    /** For a message. */
    public static String forms() {
        return ALL.stream().map(StoreService::form).collect(Collectors.joining(" or "));
    }
}

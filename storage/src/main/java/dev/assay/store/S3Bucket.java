package dev.assay.store;

import com.fasterxml.jackson.databind.util.ByteBufferBackedInputStream;
import com.google.common.collect.Maps;
import dev.assay.workflow.message.Text;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3Configuration;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.presigner.S3Presigner;

/** A bucket and a prefix in it, reached as the usual {@code AWS_*} variables say. */
record S3Bucket(String name, String prefix, S3Client client, S3Presigner signer) {
    private static final Pattern LOCATION =
            Pattern.compile("(?i:s3)://([a-z0-9][a-z0-9.-]{1,61}[a-z0-9])((?:/[A-Za-z0-9_=-][A-Za-z0-9._=-]*)*)/?");

    /** Does not connect yet. Throws {@link IllegalArgumentException} with the way out. */
    static S3Bucket open(String location, Map<String, String> environment) {
        Matcher parts = LOCATION.matcher(location);
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "an S3 store is s3://BUCKET or s3://BUCKET/PREFIX, in letters, digits, dots and dashes");
        }
        Map<String, String> set = Maps.filterValues(environment, value -> !value.isEmpty());
        AwsCredentialsProvider credentials = credentials(set);
        Region region = Region.of(set.getOrDefault("AWS_REGION", set.getOrDefault("AWS_DEFAULT_REGION", "us-east-1")));
        URI endpoint = Optional.ofNullable(set.getOrDefault("AWS_ENDPOINT_URL_S3", set.get("AWS_ENDPOINT_URL")))
                .map(S3Bucket::endpoint)
                .orElse(null);
        // A server of one's own seldom has a name for each bucket, or knows the newer kinds of checksum.
        S3Configuration plain = S3Configuration.builder()
                .pathStyleAccessEnabled(endpoint != null)
                .chunkedEncodingEnabled(false)
                .build();
        S3Client client = S3Client.builder()
                .httpClientBuilder(UrlConnectionHttpClient.builder().socketTimeout(TransferTimeout.DISTANT.base()))
                .credentialsProvider(credentials)
                .region(region)
                .endpointOverride(endpoint)
                .serviceConfiguration(plain)
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .build();
        S3Presigner signer = S3Presigner.builder()
                .credentialsProvider(credentials)
                .region(region)
                .endpointOverride(endpoint)
                .serviceConfiguration(plain)
                .build();
        return new S3Bucket(
                parts.group(1), parts.group(2).isEmpty() ? "" : parts.group(2).substring(1) + "/", client, signer);
    }

    /** Makes a call, and throws the store's trouble as an outage. That a key is missing is left to the caller. */
    <T> T ask(Function<S3Client, T> call) {
        try {
            return call.apply(client);
        } catch (NoSuchKeyException e) {
            throw e;
        } catch (SdkException e) {
            throw new StoreUnavailableException(
                    "the store s3://" + name + "/" + prefix + " failed: " + Text.harmless(e.getMessage()), e);
        }
    }

    void write(String key, ByteBuffer bytes) {
        RequestBody body = RequestBody.fromContentProvider(
                () -> new ByteBufferBackedInputStream(bytes.duplicate()),
                bytes.remaining(),
                "application/octet-stream");
        var unused = ask(s3 -> s3.putObject(
                request -> request.bucket(name).key(prefix + key).overrideConfiguration(within(bytes.remaining())),
                body));
    }

    void remove(String key) {
        var unused = ask(s3 -> s3.deleteObject(
                request -> request.bucket(name).key(prefix + key).overrideConfiguration(within(0))));
    }

    static AwsRequestOverrideConfiguration within(long bytes) {
        return AwsRequestOverrideConfiguration.builder()
                .apiCallTimeout(TransferTimeout.DISTANT.forBytes(bytes))
                .build();
    }

    /** Never from a machine's metadata address: Assay calls no server that it was not told of. */
    private static AwsCredentialsProvider credentials(Map<String, String> set) {
        String id = set.get("AWS_ACCESS_KEY_ID");
        String secret = set.get("AWS_SECRET_ACCESS_KEY");
        String session = set.get("AWS_SESSION_TOKEN");
        if (id != null && secret != null) {
            return StaticCredentialsProvider.create(
                    session == null
                            ? AwsBasicCredentials.create(id, secret)
                            : AwsSessionCredentials.create(id, secret, session));
        }
        AwsCredentialsProvider profile = ProfileCredentialsProvider.create(set.getOrDefault("AWS_PROFILE", "default"));
        try {
            var unused = profile.resolveCredentials();
            return profile;
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(
                    "there are no credentials for S3. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE",
                    e);
        }
    }

    private static URI endpoint(String text) {
        if (!text.matches("https?://[^\\s/]+\\S*")) {
            throw new IllegalArgumentException("AWS_ENDPOINT_URL must be a URL such as https://s3.example.org");
        }
        return URI.create(text);
    }
}

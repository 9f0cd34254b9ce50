package dev.assay.e2e.cluster;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** Looks for secrets in bytes, and in whatever Base64 or gzip they hold, however nested. */
final class Leaks {
    private static final Pattern BASE_64 = Pattern.compile("[A-Za-z0-9+/]{24,}");
    private static final String GZIP = "\u001f\u008b\b";

    private Leaks() {}

    /** The names of those that are found. */
    static Set<String> in(byte[] bytes, Map<String, byte[]> secrets) {
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        Set<String> found = new TreeSet<>();
        secrets.forEach((name, secret) -> {
            if (text.contains(new String(secret, StandardCharsets.ISO_8859_1))) {
                found.add(name);
            }
        });
        BASE_64.matcher(text)
                .results()
                .map(MatchResult::group)
                .distinct()
                .forEach(run -> found.addAll(in(
                        Base64.getDecoder().decode(run.length() % 4 == 1 ? run.substring(0, run.length() - 1) : run),
                        secrets)));
        for (int at = text.indexOf(GZIP); at >= 0; at = text.indexOf(GZIP, at + 1)) {
            try (InputStream packed = new GZIPInputStream(new ByteArrayInputStream(bytes, at, bytes.length - at))) {
                found.addAll(in(packed.readAllBytes(), secrets));
            } catch (IOException e) {
                // Those three bytes were there by chance.
            }
        }
        return found;
    }
}

package dev.assay.crypto;

import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lower-case hexadecimal of a fixed length: one spelling for each value, so that equal values are equal strings. */
final class Hex {
    private static final Pattern DIGITS = Pattern.compile("[0-9a-f]*");

    private Hex() {}

    static String encode(byte[] bytes) {
        return HexFormat.of().formatHex(bytes);
    }

    static byte[] decode(String hex) {
        return HexFormat.of().parseHex(hex);
    }

    static void require(@Nullable String hex, int bytes, String what) {
        if (hex == null || hex.length() != 2 * bytes || !DIGITS.matcher(hex).matches()) {
            throw new IllegalArgumentException(what + " must be " + 2 * bytes + " lower-case hexadecimal digits");
        }
    }
}

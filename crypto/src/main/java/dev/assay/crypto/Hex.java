package dev.assay.crypto;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Lower-case hexadecimal of a fixed length: one spelling for each value, so that equal values are equal strings. */
final class Hex {
    private Hex() {}

    static String encode(byte[] bytes) {
        return HexFormat.of().formatHex(bytes);
    }

    static byte[] decode(String hex) {
        return HexFormat.of().parseHex(hex);
    }

    static void require(@Nullable String hex, int bytes, String what) {
        if (hex == null || hex.length() != 2 * bytes || !isDigits(hex)) {
            throw new IllegalArgumentException(what + " must be " + 2 * bytes + " lower-case hexadecimal digits");
        }
    }

    private static boolean isDigits(String hex) {
        for (int i = 0; i < hex.length(); i++) {
            char digit = hex.charAt(i);
            if ((digit < '0' || digit > '9') && (digit < 'a' || digit > 'f')) {
                return false;
            }
        }
        return true;
    }
}

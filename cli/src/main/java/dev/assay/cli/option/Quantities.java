package dev.assay.cli.option;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the sizes and times that options take. */
public final class Quantities {
    private Quantities() {}

    /** A number of bytes, or of binary K, M, G or T. */
    public static final class Bytes implements ITypeConverter<Long> {
        private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,15}(?:\\.\\d{1,6})?) ?(?:([KMGT])i?)?B?");

        @Override
        public Long convert(String text) {
            Matcher parts = SIZE.matcher(text);
            if (!parts.matches()) {
                throw new TypeConversionException("expected a size such as 800K, 500M or 2G, found '" + text + "'");
            }
            int power = parts.group(2) == null
                    ? 0
                    : 1 + "KMGT".indexOf(parts.group(2).toUpperCase(Locale.ROOT));
            return (long) (Double.parseDouble(parts.group(1)) * Math.pow(1024, power));
        }
    }

    /** A time above zero. A bare number is seconds. */
    public static final class Time implements ITypeConverter<Duration> {
        private static final Pattern TIME = Pattern.compile("([1-9]\\d{0,6}) ?([smhd]?)");

        @Override
        public Duration convert(String text) {
            Matcher parts = TIME.matcher(text);
            if (!parts.matches()) {
                throw new TypeConversionException("expected a time such as 30s, 10m, 2h or 7d, found '" + text + "'");
            }
            long amount = Long.parseLong(parts.group(1));
            return switch (parts.group(2)) {
                case "m" -> Duration.ofMinutes(amount);
                case "h" -> Duration.ofHours(amount);
                case "d" -> Duration.ofDays(amount);
                default -> Duration.ofSeconds(amount);
            };
        }
    }
}

package dev.assay.workflow.work;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.message.FromHost;
import org.jspecify.annotations.Nullable;

/**
 * What a machine measured on the job's model with made-up rows.
 *
 * @param profile the hash of the results: machines with the same one compute the same bits
 * @param repeatable whether a second run gave that hash again
 * @param numerics the device and threads in words, for people only
 * @param sketches whether it can make them; a host of the first release does not say
 * @param link missing unless the task asked for it, and the link is slower than a local network
 */
public record Calibration(
        Sha256 profile,
        boolean repeatable,
        double secondsPerStep,
        String numerics,
        @Nullable Boolean sketches,
        @Nullable LinkSpeed link)
        implements FromHost {
    public Calibration {
        requireNonNull(profile, "profile");
        if (!(secondsPerStep >= 0 && secondsPerStep <= 86_400) || numerics == null || numerics.length() > 100) {
            throw new IllegalArgumentException("not a calibration");
        }
    }

    public Calibration(Sha256 profile, boolean repeatable, double secondsPerStep, String numerics) {
        this(profile, repeatable, secondsPerStep, numerics, true, null);
    }

    public Calibration over(@Nullable LinkSpeed measured) {
        return new Calibration(profile, repeatable, secondsPerStep, numerics, sketches, measured);
    }
}

package dev.assay.workflow.spec;

import org.jspecify.annotations.Nullable;

/**
 * That a job or a request pays in tokens.
 *
 * @param stake what a host has to have locked, and loses by a conviction
 */
public record OnChain(long stake) {
    /** Reads the keys {@code settlement} and {@code stake} of a section. Missing for credits. */
    static @Nullable OnChain read(Setting section) {
        Setting stake = section.get("stake");
        if (section.get("settlement").text().equals("evm")) {
            return new OnChain(stake.longWhole());
        }
        if (stake.longWhole() > 0) {
            throw stake.invalid("is locked on a chain, and so needs settlement: evm. Add that, or remove it.");
        }
        return null;
    }
}

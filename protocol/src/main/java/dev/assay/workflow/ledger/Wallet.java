package dev.assay.workflow.ledger;

import org.jspecify.annotations.Nullable;

/**
 * What a host has with the owner.
 *
 * @param last the receipt of its latest withdrawal, in case the answer to that was lost
 */
public record Wallet(long balance, @Nullable Receipt last) {
    public long nextSequence() {
        return last == null ? 1 : last.withdrawal().sequence() + 1;
    }
}

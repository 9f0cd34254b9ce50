package dev.assay.workflow.verification;

import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Words;
import org.jspecify.annotations.Nullable;

/**
 * A host that was proved to have cheated.
 *
 * @param reason the offence in today's words
 * @param offence missing from a conviction of protocol 1, which has only its words
 */
public record Conviction(
        HostName host,
        int round,
        int shard,
        @Words String reason,
        @Nullable Offence offence) {
    public Conviction {
        reason = offence == null ? reason : offence.words();
    }

    public Conviction(HostName host, int round, int shard, Offence offence) {
        this(host, round, shard, "", offence);
    }

    public Conviction(HostName host, int round, int shard, String reason) {
        this(host, round, shard, reason, null);
    }
}

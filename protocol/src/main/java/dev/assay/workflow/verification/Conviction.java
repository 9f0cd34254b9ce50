package dev.assay.workflow.verification;

import dev.assay.workflow.message.HostName;

/** A host that was proved to have cheated. */
public record Conviction(HostName host, int round, int shard, String reason) {}

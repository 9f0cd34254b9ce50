package dev.assay.workflow.owner;

import dev.assay.workflow.message.HostName;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Ending;

/**
 * What a trainer signed for a shard-round that is in an ended job's model.
 *
 * @param round the round whose aggregate it went into
 * @param staleness how many rounds earlier it was trained
 */
public record Claim(int round, int shard, int staleness, HostName trainer, Boundary start, Ending end) {}

package dev.assay.workflow.owner;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.message.HostName;

/**
 * What a trainer signed for a shard-round that is in an ended job's model.
 *
 * @param round the round whose aggregate it went into
 * @param staleness how many rounds earlier it was trained
 * @param end the hash of the weights that went into the aggregate
 */
public record Claim(int round, int shard, int staleness, HostName trainer, Sha256 start, Sha256 end) {}

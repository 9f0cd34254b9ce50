/** One round: training each shard until its result is verified, aggregating, and looking back after a conviction. Start at {@code Verification}. */
package dev.assay.orchestration.round;

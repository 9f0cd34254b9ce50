package dev.assay.activities.registry;

import dev.assay.orchestration.activity.ChainActivities;
import dev.assay.workflow.chain.ChainException;

/** Settles in tokens. Where the chain cannot be used as asked, it throws {@link ChainException}. */
public interface ChainSettler extends Settler, ChainActivities {}

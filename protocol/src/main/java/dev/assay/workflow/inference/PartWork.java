package dev.assay.workflow.inference;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.blob.Sealed;

/** One part of a packed request, for the coordinator to compute under this numeric profile. */
public record PartWork(Sealed packed, int part, long seed, Sha256 profile) {}

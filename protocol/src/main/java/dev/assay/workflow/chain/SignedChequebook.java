package dev.assay.workflow.chain;

import dev.assay.workflow.message.HostName;
import java.util.Map;

/** A chequebook, with a cheque for each host that is owed anything. */
public record SignedChequebook(Chequebook book, Map<HostName, Cheque> cheques) {}

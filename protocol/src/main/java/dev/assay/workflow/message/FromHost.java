package dev.assay.workflow.message;

/** Marks what a host sends, which the payload converter holds to a stricter rule than the owner's own messages. */
public interface FromHost {}

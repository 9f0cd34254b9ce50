package dev.assay.workflow.sweep;

import org.jspecify.annotations.Nullable;

/**
 * What a job tells its sweep.
 *
 * @param rank of its best round up to the one after which it is judged, where lower is better; missing before that
 * @param missing the credits that it is waiting for
 */
public record JobNews(String id, @Nullable Double rank, long missing) {}

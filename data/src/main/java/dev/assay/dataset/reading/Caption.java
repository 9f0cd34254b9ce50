package dev.assay.dataset.reading;

import org.jspecify.annotations.Nullable;

/**
 * What is known of a raw row besides its inputs.
 *
 * @param file the name of the image that it came from
 * @param truth the index of the class that it came with, or -1 for a class that the model does not have
 */
public record Caption(@Nullable String file, @Nullable Integer truth) {}

package dev.assay.workflow.work;

import dev.assay.workflow.spec.CodecSpec;
import java.util.List;

/**
 * How a job's updates are encoded.
 *
 * @param buffers the tensors that travel as they are, since a rounded variance could turn negative
 */
public record Coding(CodecSpec codec, List<String> buffers) {}

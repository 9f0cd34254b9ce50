package dev.assay.workflow.verification;

import dev.assay.workflow.message.Text;
import org.jspecify.annotations.Nullable;

/**
 * What a host was proved to have done.
 *
 * @param segment the first that a replay showed to be false
 * @param finding what the owner's inspection said of an upload, as the history has it
 */
public record Offence(
        Kind kind, @Nullable Integer segment, @Nullable String finding) {
    public enum Kind {
        WRONG_BOUNDARIES,
        WRONG_START,
        NEGATIVE_NORM,
        NORMS_TOO_SMALL,
        WRONG_UPLOAD_SIZE,
        OVERSIZED_ENCODING,
        FALSE_UPLOAD,
        FALSE_ENCODING,
        FALSE_SEGMENT,
        FALSE_END_WEIGHTS,
        WRONG_SEGMENTS_REPLAYED,
        FALSE_REPLAY,
        FALSE_VOUCHING,
        CONTRADICTION
    }

    public static Offence of(Kind kind) {
        return new Offence(kind, null, null);
    }

    public String words() {
        String falseResult = " a false result for segment " + segment + ", as the referee's replay shows";
        return switch (kind) {
            case WRONG_BOUNDARIES -> "its commitment does not have one boundary for each segment";
            case WRONG_START -> "its commitment does not start from the round's weights";
            case NEGATIVE_NORM -> "its commitment declares a negative norm";
            case NORMS_TOO_SMALL -> "its declared norms cannot add up to its update";
            case WRONG_UPLOAD_SIZE -> "its upload has not the size of the model";
            case OVERSIZED_ENCODING -> "its encoded update is larger than the model";
            case FALSE_UPLOAD -> Text.harmless(finding);
            case FALSE_ENCODING -> "its upload is not the encoding of the weights that it committed to";
            case FALSE_SEGMENT -> "committed to" + falseResult;
            case FALSE_END_WEIGHTS -> "committed to false end weights, as the referee's full replay shows";
            case WRONG_SEGMENTS_REPLAYED -> "its replay is not of the segments that it was given";
            case FALSE_VOUCHING -> "signed for all of a result that the referee's replay shows to be false";
            case CONTRADICTION -> "signed two different results for the same steps";
            case FALSE_REPLAY -> "as verifier, signed" + falseResult;
        };
    }
}

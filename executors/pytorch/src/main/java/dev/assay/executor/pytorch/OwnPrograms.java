package dev.assay.executor.pytorch;

import java.util.List;

/** The owner's or the operator's own programs, which run with their environment. */
final class OwnPrograms {
    private OwnPrograms() {}

    /** Without the settings of a chain or a bucket, which hold keys or say where they lie. */
    static ProcessBuilder command(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().removeIf(name -> name.startsWith("ASSAY_EVM_") || name.startsWith("AWS_"));
        return builder;
    }
}

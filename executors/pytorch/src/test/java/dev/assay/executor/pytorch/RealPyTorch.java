package dev.assay.executor.pytorch;

import java.nio.file.Path;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;

/** Gives a test Assay's pinned Python. Where that cannot be had the test is skipped, or under {@code CI=true} fails. */
public final class RealPyTorch {
    private RealPyTorch() {}

    public static Path python() {
        try {
            return PinnedPython.install(System.err::println);
        } catch (IllegalStateException e) {
            String reason = "PyTorch cannot be installed: " + e.getMessage();
            if ("true".equals(System.getenv("CI"))) {
                return Assertions.fail("Under CI=true no test may be skipped, but " + reason);
            }
            System.err.println("Skipping a test: " + reason);
            return Assumptions.abort(reason);
        }
    }
}

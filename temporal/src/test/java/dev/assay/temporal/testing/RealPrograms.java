package dev.assay.temporal.testing;

import dev.assay.temporal.local.AnvilNode;
import dev.assay.temporal.local.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;

/** Gives a test the real programs. Where one cannot be had the test is skipped, or under {@code CI=true} fails. */
public final class RealPrograms {
    private RealPrograms() {}

    public static Path temporal() {
        return require("temporal", programs -> programs.find(Programs.TEMPORAL), System.getenv(), System.err::println);
    }

    public static Path ipfs() {
        return require("ipfs", programs -> programs.find(Programs.KUBO), System.getenv(), System.err::println);
    }

    public static Path of(Programs.CondaPackage wanted) {
        return require(wanted.program(), programs -> programs.find(wanted), System.getenv(), System.err::println);
    }

    public static Path anvil() {
        return require(
                "anvil",
                programs -> AnvilNode.find(System.getenv(), System.err::println),
                System.getenv(),
                System.err::println);
    }

    static Path require(String name, Search search, Map<String, String> environment, Consumer<String> log) {
        String reason = "there is no `" + name + "`, and no "
                + (name.equals("anvil") ? "npm" : "micromamba, mamba or conda") + " to install it";
        try {
            Optional<Path> program = search.in(new Programs(environment, log));
            if (program.isPresent()) {
                return program.get();
            }
        } catch (IOException e) {
            reason = e.getMessage();
        }
        if ("true".equals(environment.get("CI"))) {
            return Assertions.fail("Under CI=true no test may be skipped, but " + reason);
        }
        // Maven's summary counts skipped tests without saying why.
        log.accept("Skipping a test: " + reason);
        return Assumptions.abort(reason);
    }

    interface Search {
        Optional<Path> in(Programs programs) throws IOException;
    }
}

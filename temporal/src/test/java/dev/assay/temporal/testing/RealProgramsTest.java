package dev.assay.temporal.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.temporal.local.Programs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

class RealProgramsTest {
    @TempDir
    Path home;

    private final List<String> log = new ArrayList<>();

    @Test
    void missingProgramSkipsTheTest() {
        assertThatThrownBy(() -> RealPrograms.require(
                        "ipfs", programs -> programs.find(Programs.KUBO), Map.of("HOME", home.toString()), log::add))
                .isInstanceOf(TestAbortedException.class)
                .hasMessageContaining("no `ipfs`");
        assertThat(log).singleElement().asString().startsWith("Skipping");
    }

    @Test
    void missingProgramFailsTheTestInContinuousIntegration() {
        Map<String, String> environment = Map.of("HOME", home.toString(), "CI", "true");
        assertThatThrownBy(() ->
                        RealPrograms.require("ipfs", programs -> programs.find(Programs.KUBO), environment, log::add))
                .isInstanceOf(AssertionFailedError.class);
    }
}

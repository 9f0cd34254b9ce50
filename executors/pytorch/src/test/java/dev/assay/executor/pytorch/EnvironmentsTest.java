package dev.assay.executor.pytorch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated
class EnvironmentsTest {
    private final Environments environments =
            new Environments(RealPyTorch.python().toString(), List.of("torch"));

    @TempDir
    Path folder;

    @AfterEach
    void forgetConsent() {
        System.clearProperty("assay.install");
    }

    @Test
    void withoutConsentAHostNamesWhatItLacksAndNothingElse() throws IOException {
        System.setProperty("assay.install", "false");

        assertThat(pinning("PEFT==0.18.1").missing()).isEmpty();
        assertThatThrownBy(() -> pinning("peft==0.18.1\ndocopt==0.6.2"))
                .hasMessage("it lacks docopt==0.6.2. Start the host with --install-packages.");
    }

    @Test
    void aWheelIsInstalledWhereTheChildFindsItAndASourceArchiveIsNot() throws IOException {
        assertThat(Path.of(pinning("einops==0.8.1").modulePath().get(0), "einops/__init__.py"))
                .exists();
        // It has never been published as a wheel.
        assertThatThrownBy(() -> pinning("docopt==0.6.2")).hasMessageStartingWith("cannot install docopt==0.6.2");
    }

    private Interpreter pinning(String lines) throws IOException {
        Files.writeString(folder.resolve(Requirements.FILE), lines);
        return environments.forModel(Map.of(Requirements.ROLE, folder), line -> {});
    }
}

package dev.assay.executor.pytorch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.executor.InvalidModelException;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Numerics;
import dev.assay.executor.process.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** All that is refused before PyTorch starts. */
class DefinitionTest {
    private final PyTorchExecutor executor = new PyTorchExecutor("no-such-python", Sandbox.OFF);

    @TempDir
    Path folder;

    @Test
    void theTextTravelsCompressed() throws IOException {
        String text = "# caf\u00e9\r\n".repeat(1_000);
        Files.writeString(Files.createDirectory(folder.resolve("code")).resolve("net.py"), "\ufeff" + text);

        Map<String, Object> inlined = executor.inline(Map.of("file", "code/net.py"), folder::resolve);

        assertThat(inlined.toString()).hasSizeLessThan(200);
        assertThat(Definition.unpack(inlined)).isEqualTo(Map.of("file", "net.py", "text", text, "arguments", Map.of()));
    }

    @Test
    void aBadSettingOrFileIsNamed() throws IOException {
        byte[] noise = new byte[20_000];
        new Random(1).nextBytes(noise);
        Files.write(folder.resolve("model.pt"), noise);
        Files.write(folder.resolve("long.py"), Base64.getEncoder().encode(noise));

        assertRefused(Map.of(), "model.file", "as in file: model.py");
        assertRefused(Map.of("flie", "model.py"), "model.flie", "Did you mean 'file'?");
        assertRefused(Map.of("file", "model.py", "arguments", 3), "model.arguments", "keyword arguments");
        assertRefused(Map.of("file", "model.py"), "model.file", "There is no file at " + folder.resolve("model.py"));
        assertRefused(Map.of("file", "a\0b"), "model.file", "Cannot read");
        assertRefused(Map.of("file", "model.pt"), "model.file", "not text in UTF-8");
        assertRefused(Map.of("file", "long.py"), "model.file", "the limit is 16 KiB compressed");
    }

    @Test
    void aJobWithoutItsTextIsRefused() {
        assertThatThrownBy(() -> executor.check(spec(Map.of("file", "model.py"))))
                .hasMessageContaining("did not come with the job");
        assertThatThrownBy(() -> executor.check(spec(Map.of("file", "model.py", "source", "print()"))))
                .hasMessageContaining("not what 'assay check JOB --json' writes");
    }

    @Test
    void aMissingPythonOrPyTorchIsNamedWithTheWayOut() throws IOException {
        assertThatThrownBy(() -> executor.check(Troubled.spec()))
                .isInstanceOf(InvalidModelException.class)
                .hasMessageContainingAll("There is no Python at 'no-such-python'", "--python or ASSAY_PYTHON");

        Path bare = Files.writeString(
                folder.resolve("python"), "#!/bin/sh\nexec '" + RealPyTorch.python() + "' -S -E \"$@\"\n");
        assertThat(bare.toFile().setExecutable(true)).isTrue();
        assertThatThrownBy(() -> new PyTorchExecutor(bare.toString(), Sandbox.OFF).start(Numerics.DEFAULT))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll(
                        "PyTorch is not installed for", "pip install torch", "--python or ASSAY_PYTHON");
    }

    private void assertRefused(Map<String, Object> definition, String place, String words) {
        assertThatThrownBy(() -> executor.inline(definition, folder::resolve))
                .isInstanceOfSatisfying(
                        InvalidModelException.class,
                        refusal -> assertThat(refusal.place()).isEqualTo(place))
                .hasMessageContaining(words);
    }

    private static ModelSpec spec(Map<String, Object> definition) {
        return new ModelSpec(definition, List.of(2), 2, Fixtures.ADAMW);
    }
}

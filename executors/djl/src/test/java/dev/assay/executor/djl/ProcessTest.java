package dev.assay.executor.djl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.executor.Numerics;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessTest {
    @Test
    void processesThatUnpackTheEngineTogetherReachTheSameBitsAsThisOne(@TempDir Path cache) throws Exception {
        Map<String, String> emptyCache = Map.of("ENGINE_CACHE_DIR", cache.toString());
        Process first = launch(false, emptyCache);
        Process second = launch(false, emptyCache);

        String expected = TrainingProgram.fingerprint(Numerics.DEFAULT);

        assertThat(new String[] {fingerprint(first), fingerprint(second)}).containsOnly(expected);
    }

    @Test
    void portableNumericsMatchAProcessThatWasBornWithTheInstructionSetPinned() throws Exception {
        Map<String, String> pinned =
                Map.of("ATEN_CPU_CAPABILITY", "default", "ONEDNN_MAX_CPU_ISA", "SSE41", "MKL_CBWR", "COMPATIBLE");

        assertThat(fingerprint(launch(true, Map.of()))).isEqualTo(fingerprint(launch(false, pinned)));
    }

    private static Process launch(boolean portable, Map<String, String> environment) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Dai.djl.offline=true",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        TrainingProgram.class.getName(),
                        Boolean.toString(portable))
                .redirectErrorStream(true);
        builder.environment().putAll(environment);
        return builder.start();
    }

    private static String fingerprint(Process process) throws IOException, InterruptedException {
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output.lines().filter(line -> line.startsWith("[")).findFirst().orElseThrow();
    }
}

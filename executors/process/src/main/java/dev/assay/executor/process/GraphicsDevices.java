package dev.assay.executor.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The device files that CUDA needs.
 *
 * @param maker the command that makes those of unified memory
 */
record GraphicsDevices(Path folder, List<String> maker) {
    static final GraphicsDevices INSTALLED =
            new GraphicsDevices(Path.of("/dev"), List.of("nvidia-modprobe", "-u", "-c", "0"));

    private static final Logger LOG = LoggerFactory.getLogger(GraphicsDevices.class);
    private static final long MAKER_SECONDS = 30;

    /** {@code dxg} is the one device under WSL. */
    List<String> list() {
        // The driver makes it at its first use, which within a sandbox it cannot.
        if (Files.exists(folder.resolve("nvidiactl")) && !Files.exists(folder.resolve("nvidia-uvm"))) {
            make();
        }
        try (Stream<Path> devices = Files.list(folder)) {
            return devices.filter(device -> String.valueOf(device.getFileName()).matches("nvidia.*|dxg"))
                    .map(Path::toString)
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void make() {
        try {
            Process process = new ProcessBuilder(maker)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            process.onExit()
                    .completeOnTimeout(process, MAKER_SECONDS, TimeUnit.SECONDS)
                    .join()
                    .destroyForcibly();
        } catch (IOException e) {
            LOG.warn(
                    "There is no {}, and {} does not start: {}",
                    folder.resolve("nvidia-uvm"),
                    maker.get(0),
                    e.getMessage());
        }
    }
}

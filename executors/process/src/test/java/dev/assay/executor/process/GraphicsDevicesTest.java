package dev.assay.executor.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GraphicsDevicesTest {
    @TempDir
    private Path dev;

    @Test
    void deviceThatTheDriverMakesAtItsFirstUseIsMadeBeforeTheSandbox() throws IOException {
        assertThat(devicesAmong("nvidia0", "nvidiactl", "sda")).containsExactly("nvidia-uvm", "nvidia0", "nvidiactl");
    }

    @Test
    void wslHasADeviceOfItsOwn() throws IOException {
        assertThat(devicesAmong("dxg", "sda")).containsExactly("dxg");
    }

    private List<String> devicesAmong(String... names) throws IOException {
        for (String name : names) {
            Files.createFile(dev.resolve(name));
        }
        return new GraphicsDevices(
                        dev, List.of("touch", dev.resolve("nvidia-uvm").toString()))
                .list().stream()
                        .map(device -> Path.of(device).getFileName().toString())
                        .toList();
    }
}

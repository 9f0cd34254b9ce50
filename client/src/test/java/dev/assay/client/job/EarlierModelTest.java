package dev.assay.client.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EarlierModelTest {
    @TempDir
    Path folder;

    @Test
    void modelOfAnEarlierJobIsRenamedAndNotLost() throws IOException {
        write("model.safetensors", "inputs.json", "config.json", "README.md");

        setAside();

        assertThat(folder.toFile().list())
                .containsExactlyInAnyOrder("model.safetensors.old", "inputs.json.old", "config.json", "README.md");
        assertThat(folder.resolve("model.safetensors.old")).hasContent("model.safetensors");
    }

    @Test
    void adapterGoesWithItsCard() throws IOException {
        write("adapter_model.safetensors", "adapter_config.json", "inputs.json");
        Files.writeString(folder.resolve("README.md"), ModelCard.MARK);

        setAside();

        assertThat(folder.toFile().list()).hasSize(4).allMatch(name -> name.endsWith(".old"));
    }

    @Test
    void weightsThatNoJobWroteAreLeftAlone() throws IOException {
        write("model.safetensors");

        setAside();

        assertThat(folder.toFile().list()).containsExactly("model.safetensors");
    }

    private void setAside() throws IOException {
        EarlierModel earlier = new EarlierModel(folder);
        earlier.setAside(earlier.files());
    }

    private void write(String... names) throws IOException {
        for (String name : names) {
            Files.writeString(folder.resolve(name), name);
        }
    }
}

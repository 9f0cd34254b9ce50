package dev.assay.client.packing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.client.home.Home;
import dev.assay.crypto.Identity;
import dev.assay.dataset.Manifest;
import dev.assay.dataset.reading.DataSources;
import dev.assay.store.DirectoryStore;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.spec.Partition;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each packing draws new keys, so an equal manifest is one that was not packed again. */
class PackedDataTest {
    @TempDir
    Path folder;

    private Vault vault;

    @BeforeEach
    void openVault() {
        vault = new Vault(new DirectoryStore(folder.resolve("store")), Identity.generate());
    }

    @Test
    void tableIsPackedAgainOnlyWhenItOrAnOptionChanges() throws IOException {
        Path table = folder.resolve("rows.csv");
        Files.writeString(table, "a,b,y\n" + "1.5,7,p\n2.5,3,q\n".repeat(6));
        Sealed first = pack(table, "");

        assertThat(pack(table, "")).isEqualTo(first);
        assertThat(pack(table, ", 'drop': 'a'")).isNotEqualTo(first);
        assertThat(Manifest.open(vault, pack(table, ", 'partition': 'byLabel'"))
                        .partition()
                        .type())
                .isEqualTo(Partition.Type.BY_LABEL);
        Files.writeString(table, "9.5,7,p\n", StandardOpenOption.APPEND);
        assertThat(pack(table, "")).isNotEqualTo(first);
    }

    @Test
    void renamedClassFolderIsPackedAgain() throws IOException {
        Path images = folder.resolve("images");
        for (int i = 0; i < 10; i++) {
            Path file = Files.createDirectories(images.resolve(i < 5 ? "cat" : "dog"))
                    .resolve(i + ".png");
            ImageIO.write(new BufferedImage(2, 2, BufferedImage.TYPE_BYTE_GRAY), "png", file.toFile());
        }
        pack(images, "");
        Files.move(images.resolve("dog"), images.resolve("fox"));

        assertThat(Manifest.open(vault, pack(images, "")).schema().classes()).containsExactly("cat", "fox");
    }

    @Test
    void priceThatNoLedgerCouldCoverIsRefused() throws IOException {
        Path table = Files.writeString(folder.resolve("rows.csv"), "a,b,y\n" + "1.5,7,p\n2.5,3,q\n".repeat(6));
        String job =
                "{'data': {'path': 'rows.csv'}, 'model': {'layers': [{'linear': 10000}, {'linear': 2}]}, 'training': {'rounds': 5000, 'epochsPerRound': 10000}, 'pay': {'creditsPerTflop': 1e15}}";
        JobFile file = new JobFile(Files.writeString(folder.resolve("job.json"), job.replace('\'', '"')));

        assertThatThrownBy(() -> new CheckedJob(new Home(folder.resolve("home")), file, table, false))
                .hasMessageContainingAll("pay.creditsPerTflop", "ledger can hold");
    }

    private Sealed pack(Path path, String options) throws IOException {
        String job = "{'data': {'path': 'unused'" + options + "}, 'model': {'layers': ['flatten', {'linear': 2}]}}";
        JobFile file = new JobFile(Files.writeString(folder.resolve("job.json"), job.replace('\'', '"')));
        Home home = new Home(folder.resolve("home"));
        PackedData data = new PackedData(
                home, file, new PackedModel(home, file, new DataSources(path)), new DataSources(path), false);
        try {
            return data.pack(vault);
        } finally {
            data.close();
        }
    }
}

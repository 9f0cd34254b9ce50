package dev.assay.dataset.reading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.files.FileContent;
import dev.assay.dataset.files.Place;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatasetReaderTest {
    private Samples samples;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        samples = new Samples(folder);
    }

    @Test
    void missingPathNamesTheJobKey() {
        Path missing = samples.folder().resolve("missing.csv");

        assertThat(samples.refusal(missing, null)).contains("missing.csv: there is no such file", "data.path");
        assertThatThrownBy(() -> DatasetReader.files(missing)).isInstanceOf(InvalidDataException.class);
    }

    @Test
    void folderWithATablePointsToIt() {
        Path table = samples.write(Samples.table());

        assertThat(samples.refusal(samples.folder(), null)).contains("set data.path to the file itself", "table.csv");
        assertThat(DatasetReader.files(table)).containsExactly(table);
    }

    @Test
    void fileThatIsNoTableIsCalledWhatItIs() {
        assertThat(samples.refusal("")).contains("the file is empty");
        assertThat(samples.refusal("\ufeff\n \n")).contains("the file is empty");
        assertThat(samples.refusal("Some words\nand more")).contains("the format is unknown", "data.path");
        assertThat(samples.refusal("PK\3\4")).contains("zip archive");
        assertThat(samples.refusal("<!DOCTYPE html>")).contains("HTML");
        assertThat(samples.refusal("[{\"x\": 1, \"y\": 2}]")).contains("JSON");
        assertThat(refusal(Samples.images(5))).contains("one IDX file", "folder");
        assertThat(refusal(Samples.bytes(600, index -> index * 7))).contains("not text");
    }

    @Test
    void damagedGzipIsRefused() {
        byte[] sound = Samples.gzip(Samples.utf8(Samples.table()));
        byte[] wrongChecksum = sound.clone();
        wrongChecksum[sound.length - 6] ^= 1;
        byte[] cutSecondMember = ByteBuffer.allocate(sound.length + 5)
                .put(sound)
                .put(sound, 0, 5)
                .array();

        assertThat(refusal(Arrays.copyOf(sound, sound.length - 20))).contains("gzip data is truncated");
        assertThat(refusal(wrongChecksum)).contains("gzip data is corrupt");
        assertThat(refusal(cutSecondMember)).contains("gzip data is truncated");
    }

    @Test
    void decompressionStopsAtTheLimit() {
        Path zeros = samples.write("zeros.gz", Samples.gzip(new byte[100_000]));
        try (FileContent content = new FileContent(zeros, null, Place.of(zeros), 50_000)) {
            assertThatThrownBy(content::readAllBytes)
                    .isInstanceOf(InvalidDataException.class)
                    .hasMessageContaining("over the limit of 50000 bytes");
        }
    }

    @Test
    void scratchFolderIsLeftEmptyAfterSuccessAndFailure() {
        samples.read(Samples.table());
        assertThat(samples.scratch()).isEmptyDirectory();

        samples.refusal(Samples.table() + "x,y,z\n");
        assertThat(samples.scratch()).isEmptyDirectory();
    }

    @Test
    void unusableScratchFolderIsNotBlamedOnTheData() {
        samples.write("scratch", new byte[0]);

        assertThatThrownBy(() -> samples.read(Samples.table())).isInstanceOf(UncheckedIOException.class);
    }

    private String refusal(byte[] content) {
        return samples.refusal(samples.write("data", content), null);
    }
}

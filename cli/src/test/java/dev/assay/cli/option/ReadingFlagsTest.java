package dev.assay.cli.option;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.workflow.spec.ReadingOptions;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import java.util.Map;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class ReadingFlagsTest {
    @Test
    void everyReadingKeyHasAFlag() {
        for (String key : ReadingOptions.KEYS) {
            String flag = ReadingFlags.withFlags("Set data." + key + ".").replaceAll(".*Here: (.*)\\.\\)", "$1");

            assertThat(new CommandLine(new ReadingFlags.All()).getCommandSpec().optionsMap())
                    .containsKey(flag);
        }
        assertThat(ReadingFlags.withFlags("data.csv: check data.path.")).doesNotContain("--");
    }

    @Test
    void flagsBecomeTheJobsKeys() {
        ReadingOptions options = parse("--no-header --drop a,b --drop c --types z=category --image-size 4x6 --tokens");

        assertThat(options.header()).isFalse();
        assertThat(options.drop()).containsExactly("a", "b", "c");
        assertThat(options.types()).isEqualTo(Map.of("z", ColumnType.CATEGORY));
        assertThat(options.imageSize()).containsExactly(4, 6);
        assertThat(options.keysSet()).containsExactlyInAnyOrder("header", "drop", "types", "imageSize", "tokens");
        assertThat(parse("--header").header()).isTrue();
        assertThat(parse("--image-size 8").imageSize()).containsExactly(8, 8);
        assertThat(parse("--label y")).isEqualTo(ReadingOptions.DETECTED);
    }

    private static ReadingOptions parse(String flags) {
        return CommandLine.populateCommand(new ReadingFlags.All(), flags.split(" ", -1))
                .spec()
                .reading();
    }
}

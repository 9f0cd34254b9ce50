package dev.assay.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class JvmCommandTest {
    @Test
    void clusterInheritsTheTuningButNotWhatSuitsOneShortCommand() {
        assertThat(JvmCommand.inherited(List.of(
                        "-XX:TieredStopAtLevel=1", "-Dassay.inherit", "-Xms128m", "-Dassay.columns=80", "-Xmx1g")))
                .containsExactly("-Xms128m", "-Xmx1g");
    }

    @Test
    void withoutTheLauncherItInheritsAllTuning() {
        assertThat(JvmCommand.inherited(List.of("-Xmx1g", "-ea"))).containsExactly("-Xmx1g");
    }

    @Test
    void whatKeepsANewerJavaFromWarningIsInheritedToo() {
        List<String> quiet = List.of("--enable-native-access=ALL-UNNAMED", "-Dsun.misc.unsafe.memory.access=allow");
        assertThat(JvmCommand.inherited(quiet)).isEqualTo(quiet);
    }
}

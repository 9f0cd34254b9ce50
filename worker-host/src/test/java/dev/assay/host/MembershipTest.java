package dev.assay.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.gateway.wire.Invitation;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MembershipTest {
    private static final Membership MEMBERSHIP =
            new Membership(new HostName("alice"), HostAndPort.fromParts("192.0.2.7", 7243), Sha256.of(new byte[1]));

    @TempDir
    Path folder;

    @Test
    void hostThatNeverJoinedHasNone() throws IOException {
        assertThat(Membership.read(folder)).isEmpty();
    }

    @Test
    void laterMembershipReplacesTheEarlier() throws IOException {
        new Membership(new HostName("alice"), HostAndPort.fromParts("192.0.2.8", 1), Sha256.of(new byte[2]))
                .write(folder);
        MEMBERSHIP.write(folder);
        assertThat(Membership.read(folder)).contains(MEMBERSHIP);
        assertThat(folder.toFile().list()).containsExactly("membership.json");
    }

    @Test
    void invitationLeavesItsSignatureOut() throws IOException {
        Invitation invitation = Invitation.sign(
                Identity.generate(),
                new Invitation.Terms(new HostName("alice"), true, 0, 1),
                HostAndPort.fromParts("192.0.2.7", 7243));
        Membership.of(invitation).write(folder);
        assertThat(Json.MAPPER
                        .readTree(folder.resolve("membership.json").toFile())
                        .fieldNames())
                .toIterable()
                .containsExactly("version", "name", "address", "certificate");
        assertThat(Membership.read(folder).orElseThrow().certificate()).isEqualTo(invitation.certificate());
    }

    @Test
    void newerFormatAsksForAnUpgrade() throws IOException {
        Files.writeString(folder.resolve("membership.json"), "{\"version\": 2, \"name\": []}");
        assertThatThrownBy(() -> Membership.read(folder))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("Upgrade");
    }

    @Test
    void damagedFileNamesTheWayOut() throws IOException {
        String whole = Json.pretty(MEMBERSHIP);
        for (String damaged : List.of(
                "null",
                "{}",
                "[]",
                whole.substring(0, 30),
                whole.replace(":7243", ""),
                whole.replace("alice", "a/b"))) {
            Files.writeString(folder.resolve("membership.json"), damaged);
            assertThatThrownBy(() -> Membership.read(folder))
                    .as(damaged)
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining("--join");
        }
    }
}

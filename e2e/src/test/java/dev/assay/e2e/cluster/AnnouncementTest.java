package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.assay.activities.host.LeaseSlot;
import dev.assay.compute.model.Engines;
import dev.assay.dataset.InvalidDataException;
import dev.assay.executor.Numerics;
import dev.assay.gateway.wire.GatewayApi;
import dev.assay.gateway.wire.Invitation;
import dev.assay.host.Host;
import dev.assay.host.HostSettings;
import dev.assay.host.Policy;
import dev.assay.site.ResidentData;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.host.Announcement;
import dev.assay.workflow.host.HeldDataset;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** How the owner learns which hosts hold a dataset. */
class AnnouncementTest extends ProtocolTest {
    @Test
    void holdersAreThoseInGoodStandingThatLastAnnouncedTheDataset() throws IOException {
        Path table = Files.writeString(cluster.folder.resolve("rows.csv"), "x,y\n" + "1.5,p\n2.5,q\n".repeat(20));
        HostName name = new HostName("a");
        start("a", Map.of("rows", table)).close();
        start("b", Map.of("rows", table, "other", table)).close();
        await().untilAsserted(() ->
                assertThat(cluster.hosts.holders("rows")).map(HostName::value).containsExactly("a", "b"));
        assertThat(cluster.hosts.holders("other")).map(HostName::value).containsExactly("b");
        assertThat(cluster.hosts.file(name).datasets())
                .containsExactly(new HeldDataset(
                        "rows",
                        40,
                        List.of(new HeldDataset.Column("x", "number"), new HeldDataset.Column("y", "category")),
                        0,
                        List.of()));

        cluster.hosts.ban(new HostName("b"), "a test");
        assertThat(cluster.hosts.holders("rows")).containsExactly(name);

        start("a", Map.of()).close();
        assertThat(cluster.hosts.holders("rows")).isEmpty();
    }

    @Test
    void hostWithAnUnreadableDatasetDoesNotJoin() {
        assertThatThrownBy(() -> start("a", Map.of("rows", cluster.folder.resolve("absent.csv"))))
                .isInstanceOf(InvalidDataException.class)
                .hasMessageContainingAll("--dataset rows", "absent.csv");
        assertThat(cluster.hosts.standing(new HostName("a"))).isEmpty();
    }

    @Test
    void privateLinesStayOutOfTheLogThatTheOwnerGets() throws IOException {
        Host host = cluster.host("a", Engines.installed(Numerics.DEFAULT));
        JobEntry job = cluster.start("{'training': {'rounds': 5000}}");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> cluster.part("a", LeaseSlot.class).job().isPresent());

        host.log("12:00 WARN " + ResidentData.PRIVATE_LOG + " 'Smith' is not a number");
        host.log("an ordinary line");

        JobKey key = cluster.part("a", LeaseSlot.class).job().orElseThrow();
        assertThat(cluster.folder.resolve("a/logs/" + key.run() + ".log"))
                .content()
                .contains("an ordinary line")
                .doesNotContain("Smith");
        cluster.workflow(job).stop();
    }

    @Test
    void oversizedAnnouncementCannotBeRead() {
        HeldDataset wide = new HeldDataset(
                "rows",
                1,
                List.of(new HeldDataset.Column("x".repeat(Announcement.MOST_BYTES), "number")),
                0,
                List.of());

        assertThatThrownBy(() -> GatewayApi.ANNOUNCE.parseRequest(
                        new ByteArrayInputStream(Json.bytes(Map.of("datasets", List.of(wide))))))
                .hasMessageContaining("INVALID_ARGUMENT");
    }

    private Host start(String name, Map<String, Path> datasets) throws IOException {
        Invitation invitation = cluster.invite(name, false);
        var settings = new HostSettings(
                new HostName(name),
                cluster.folder.resolve(name),
                cluster.gateway,
                invitation.certificate(),
                false,
                null,
                Policy.DEFAULT,
                null,
                datasets);
        Host host = new Host(settings, Engines.installed(Numerics.DEFAULT));
        try {
            host.start(invitation);
            return host;
        } catch (RuntimeException e) {
            host.close();
            throw e;
        }
    }
}

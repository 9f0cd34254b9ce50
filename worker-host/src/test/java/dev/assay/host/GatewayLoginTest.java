package dev.assay.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.activities.host.DeviceLock;
import dev.assay.activities.host.LeaseSlot;
import dev.assay.crypto.Sha256;
import dev.assay.gateway.wire.GatewayApi;
import dev.assay.gateway.wire.GatewayLink;
import dev.assay.gateway.wire.Refusal;
import dev.assay.site.ResidentData;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GatewayLoginTest {
    private static final GatewayApi.Welcome WELCOME = new GatewayApi.Welcome(List.of());

    @TempDir
    Path folder;

    private final LeaseSlot slot = new LeaseSlot(DeviceLock.UNSHARED);
    private StandInGateway gateway;
    private List<GatewayApi.Join> joins;

    @BeforeEach
    void connect() throws IOException {
        gateway = new StandInGateway();
        joins = gateway.answer(GatewayApi.JOIN, join -> new GatewayApi.Done());
        gateway.answer(GatewayApi.ANNOUNCE, announcement -> new GatewayApi.Done());
    }

    @AfterEach
    void close() {
        gateway.close();
        slot.close();
    }

    @Test
    void knownHostLeavesItsInvitationUnused() throws IOException {
        gateway.answer(GatewayApi.GREET, nothing -> WELCOME);
        login(gateway.link, false).enter(gateway.invitation());
        assertThat(joins).isEmpty();
        assertThat(Membership.read(folder)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(
            value = Refusal.class,
            names = {"UNKNOWN", "REVOKED"})
    void strangerJoinsAndRemembersItsGatewayWhateverFailsNext(Refusal refusal) throws IOException {
        gateway.answer(GatewayApi.GREET, nothing -> {
            if (joins.isEmpty()) {
                throw refusal.because("no");
            }
            return WELCOME;
        });
        gateway.refuse(GatewayApi.ANNOUNCE, Status.UNAVAILABLE.asRuntimeException());
        assertThatThrownBy(() -> login(gateway.link, true).enter(gateway.invitation()))
                .isInstanceOf(StatusRuntimeException.class);
        assertThat(joins).extracting(GatewayApi.Join::keys).containsExactly(gateway.host.publicIdentity());
        assertThat(Membership.read(folder)).contains(Membership.of(gateway.invitation()));
    }

    @Test
    void hostOfAnotherVersionDoesNotUseUpItsInvitation() {
        gateway.refuse(GatewayApi.GREET, Refusal.VERSION.because("the gateway's words"));
        assertThatThrownBy(() -> login(gateway.link, true).enter(gateway.invitation()))
                .isInstanceOf(JoinException.class)
                .hasMessage("the gateway's words");
        assertThat(joins).isEmpty();
    }

    @Test
    void revokedHostWithItsOldInvitationHearsThatItIsRevoked() {
        gateway.refuse(GatewayApi.GREET, Refusal.REVOKED.because("revoked"));
        gateway.refuse(GatewayApi.JOIN, Refusal.INVITATION.because("used"));
        assertThatThrownBy(() -> login(gateway.link, true).enter(gateway.invitation()))
                .isInstanceOfSatisfying(
                        JoinException.class,
                        refused -> assertThat(refused.isRevoked()).isTrue());
    }

    @Test
    void gatewayWithAnotherCertificateIsToldNothing() {
        List<GatewayApi.Done> greetings = gateway.answer(GatewayApi.GREET, nothing -> WELCOME);
        try (GatewayLink link =
                new GatewayLink(gateway.address, Sha256.of(new byte[1]), StandInGateway.NAME, gateway.host)) {
            assertThatThrownBy(() -> login(link, true).enter(gateway.invitation()))
                    .isInstanceOf(JoinException.class)
                    .hasMessageContaining("certificate");
        }
        assertThat(greetings).isEmpty();
        assertThat(joins).isEmpty();
    }

    private GatewayLogin login(GatewayLink link, boolean remembered) throws IOException {
        var settings = new HostSettings(
                StandInGateway.NAME,
                folder,
                gateway.address,
                gateway.certificate,
                remembered,
                null,
                Policy.DEFAULT,
                null,
                Map.of());
        return new GatewayLogin(
                settings,
                link,
                new RemoteStore(link, new CurrentTask(gateway.host, new JobLogs(folder.resolve("logs"), link)), null),
                new OpenTasks(folder.resolve("tasks"), StandInGateway.NAME),
                slot,
                new ResidentData(Map.of(), folder.resolve("scratch")));
    }
}

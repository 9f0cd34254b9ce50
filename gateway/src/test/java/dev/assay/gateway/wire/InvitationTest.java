package dev.assay.gateway.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.crypto.CryptoException;
import dev.assay.crypto.Identity;
import dev.assay.workflow.message.HostName;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InvitationTest {
    private static final Identity OWNER = Identity.generate();
    private static final Invitation INVITATION = Invitation.sign(
            OWNER, new Invitation.Terms(new HostName("lab-1"), false, 1, 2), Addresses.parse("[::1]:7243"));

    @Test
    void invitationIsOneShellWordAndSurvivesBeingWrapped() {
        String word = INVITATION.encode();

        assertThat(word).matches("[A-Za-z0-9._-]+");
        assertThat(Invitation.decode("  " + word.replaceAll("(.{60})", "$1\r\n") + "\n"))
                .isEqualTo(INVITATION);
        assertThat(INVITATION.toString()).doesNotContain(INVITATION.signature().hex());
    }

    @Test
    void damageIsRefusedInWordsOrLeavesTheTermsAsSigned() {
        Random random = new Random(1);
        String word = INVITATION.encode();
        for (int trial = 0; trial < 500; trial++) {
            StringBuilder damaged = new StringBuilder(word);
            int place = random.nextInt(word.length());
            if (trial % 2 == 0) {
                damaged.setLength(place);
            } else {
                damaged.setCharAt(place, word.charAt(random.nextInt(word.length())));
            }
            try {
                Invitation read = Invitation.decode(damaged.toString());
                read.verify(OWNER.publicIdentity());
                assertThat(read.terms()).isEqualTo(INVITATION.terms());
            } catch (IllegalArgumentException | CryptoException e) {
                assertThat(e.getMessage()).containsAnyOf("invitation", "signature");
            }
        }
    }

    @Test
    void newerInvitationAsksForAnUpgrade() {
        assertThatThrownBy(() -> Invitation.decode("assay2.abc")).hasMessageContaining("Upgrade this host");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "7243", "host", "host:0", "host:70000", ":7243", "a b:1", "unix:///x:1", "::1:7243"})
    void addressNeedsAHostAndAPort(String text) {
        assertThatThrownBy(() -> Addresses.parse(text)).hasMessageStartingWith("expected HOST:PORT");
    }
}

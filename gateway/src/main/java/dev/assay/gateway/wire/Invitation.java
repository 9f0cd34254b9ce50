package dev.assay.gateway.wire;

import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import dev.assay.crypto.Identity;
import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Signature;
import dev.assay.crypto.Statement;
import dev.assay.crypto.TlsIdentity;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import java.util.Base64;

/**
 * The owner's leave for one host to join. The gateway keeps no list of them: the signature vouches for it, and the
 * host's record for its being used once.
 *
 * @param address of the gateway, as {@code host:port}
 * @param certificate the fingerprint of the gateway's certificate
 */
public record Invitation(Terms terms, String address, Sha256 certificate, Signature signature) {
    private static final String PREFIX = "assay1.";

    /** What the owner signs. */
    public record Terms(HostName name, boolean trusted, long issued, long expires) {
        public Terms {
            requireNonNull(name, "name");
        }

        Statement statement() {
            return Statement.of("assay/invitation/1")
                    .text(name.value())
                    .number(trusted ? 1 : 0)
                    .number(issued)
                    .number(expires);
        }
    }

    public Invitation {
        requireNonNull(terms, "terms");
        requireNonNull(certificate, "certificate");
        requireNonNull(signature, "signature");
        var unusedUnlessMalformed = Addresses.parse(address);
    }

    public static Invitation sign(Identity owner, Terms terms, HostAndPort gateway) {
        return new Invitation(
                terms, gateway.toString(), new TlsIdentity(owner).fingerprint(), owner.sign(terms.statement()));
    }

    /** Reads what {@link #encode} wrote, even if a mail program has wrapped it. */
    public static Invitation decode(String text) {
        String word = text.replaceAll("[\\s\\ufeff]", "");
        if (!word.startsWith(PREFIX)) {
            throw new IllegalArgumentException(
                    word.matches("assay\\d+\\..*")
                            ? "the invitation is from a newer Assay. Upgrade this host."
                            : "this is no invitation: one starts with '" + PREFIX
                                    + "'. The owner makes it with 'assay invite NAME'.");
        }
        try {
            return requireNonNull(
                    Json.parse(Base64.getUrlDecoder().decode(word.substring(PREFIX.length())), Invitation.class));
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("the invitation is cut short or damaged. Copy it again, whole.", e);
        }
    }

    /** One word that needs no quoting in a shell. */
    public String encode() {
        return PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(Json.bytes(this));
    }

    /** Returns only if this owner signed it. */
    public void verify(PublicIdentity owner) {
        owner.verify(terms.statement(), signature);
    }

    /** Without the signature, which is all that it takes to join. */
    @Override
    public String toString() {
        return "Invitation[" + terms.name + "]";
    }
}

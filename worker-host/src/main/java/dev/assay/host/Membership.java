package dev.assay.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.HostAndPort;
import dev.assay.crypto.AtomicFile;
import dev.assay.crypto.Sha256;
import dev.assay.gateway.wire.Addresses;
import dev.assay.gateway.wire.Invitation;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** What a host keeps of its invitation, to find its gateway again. It holds no secret. */
public record Membership(int version, HostName name, String address, Sha256 certificate) {
    private static final int VERSION = 1;
    private static final String FILE = "membership.json";

    public static Membership of(Invitation invitation) {
        return new Membership(VERSION, invitation.terms().name(), invitation.address(), invitation.certificate());
    }

    Membership(HostName name, HostAndPort gateway, Sha256 certificate) {
        this(VERSION, name, gateway.toString(), certificate);
    }

    void write(Path hostFolder) throws IOException {
        AtomicFile.write(hostFolder.resolve(FILE), (Json.pretty(this) + "\n").getBytes(UTF_8));
    }

    public static Optional<Membership> read(Path hostFolder) throws IOException {
        Path file = hostFolder.resolve(FILE);
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        try {
            JsonNode tree = Json.MAPPER.readTree(file.toFile());
            if (tree.path("version").asInt() > VERSION) {
                throw new IOException(file + " was written by a newer Assay. Upgrade this one.");
            }
            Membership read = Json.MAPPER.treeToValue(tree, Membership.class);
            if (read != null && read.name != null && read.certificate != null) {
                var unusedUnlessMalformed = Addresses.parse(read.address);
                return Optional.of(read);
            }
        } catch (JsonProcessingException | IllegalArgumentException e) {
            // Refused below.
        }
        throw new IOException(file + " is damaged. Start the host once with --join and its invitation.");
    }
}

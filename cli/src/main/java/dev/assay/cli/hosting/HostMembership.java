package dev.assay.cli.hosting;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.cli.cluster.GatewayAddress;
import dev.assay.client.console.ClientException;
import dev.assay.client.home.Home;
import dev.assay.crypto.AtomicFile;
import dev.assay.gateway.wire.Invitation;
import dev.assay.host.Membership;
import dev.assay.workflow.message.HostName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whom a host works for, and under which name.
 *
 * @param invitation what it joins with, should the gateway not know it
 * @param remembered whether the membership is to be kept for the next start
 */
public record HostMembership(
        Membership membership, @Nullable Invitation invitation, boolean remembered) {
    private static final String INVITATION = "invitation";

    /** By an invitation, else by an earlier one, else for the home's own owner. */
    public static HostMembership find(Home home, @Nullable String joining, @Nullable HostName named, HostName usual)
            throws IOException {
        if (joining != null) {
            return invited(joining, named);
        }
        Optional<Membership> earlier = named != null ? Membership.read(home.host(named)) : onlyMembership(home, usual);
        if (earlier.isPresent()) {
            return new HostMembership(
                    earlier.get(), left(home, earlier.get().name()).orElse(null), true);
        }
        if (!home.hasOwner()) {
            throw ClientException.badInput(
                    "this host has joined nobody yet. Start it with --join INVITATION; the owner makes one with "
                            + "'assay invite NAME'. For a cluster of your own, run 'assay up'.");
        }
        // Dated before any revocation, so that a revoked host cannot let itself in again by restarting.
        var terms = new Invitation.Terms(named != null ? named : usual, false, 0, Long.MAX_VALUE);
        Invitation own =
                Invitation.sign(home.owner(), terms, GatewayAddress.of(home).reachable());
        return new HostMembership(Membership.of(own), left(home, terms.name()).orElse(own), false);
    }

    /** Leaves an invitation for a host that has run from this home, to find when it next starts. Returns whether there is one. */
    public static boolean leave(Home home, Invitation invitation) throws IOException {
        Path folder = home.host(invitation.terms().name());
        if (!Files.isDirectory(folder)) {
            return false;
        }
        AtomicFile.write(folder.resolve(INVITATION), invitation.encode().getBytes(UTF_8));
        return true;
    }

    private static Optional<Invitation> left(Home home, HostName name) throws IOException {
        try {
            return Optional.of(
                            Invitation.decode(Files.readString(home.host(name).resolve(INVITATION))))
                    .filter(invitation -> invitation.terms().expires() > System.currentTimeMillis());
        } catch (NoSuchFileException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static HostMembership invited(String text, @Nullable HostName named) throws IOException {
        Invitation invitation;
        try {
            invitation = Invitation.decode(text.equals("-") ? new String(System.in.readNBytes(1 << 16), UTF_8) : text);
        } catch (IllegalArgumentException e) {
            throw ClientException.badInput("--join: " + e.getMessage());
        }
        if (named != null && !named.equals(invitation.terms().name())) {
            throw ClientException.badInput(
                    "the invitation is for the name " + invitation.terms().name() + ". Leave --name out.");
        }
        return new HostMembership(Membership.of(invitation), invitation, true);
    }

    private static Optional<Membership> onlyMembership(Home home, HostName usual) throws IOException {
        List<Membership> found = new ArrayList<>();
        try (Stream<Path> folders = Files.list(home.folder("hosts"))) {
            for (Path folder : folders.sorted().toList()) {
                Membership.read(folder).ifPresent(found::add);
            }
        }
        if (home.hasOwner() && found.size() != 1) {
            return found.stream()
                    .filter(membership -> membership.name().equals(usual))
                    .findFirst();
        }
        if (found.size() > 1) {
            throw ClientException.badInput("several hosts have joined from " + home.root() + ": "
                    + found.stream()
                            .map(membership -> membership.name().value())
                            .collect(Collectors.joining(", ")) + ". Choose one with --name.");
        }
        return found.stream().findFirst();
    }
}

package dev.assay.cli.hosting;

import dev.assay.client.console.ClientException;
import dev.assay.client.home.Home;
import dev.assay.crypto.KeyFile;
import dev.assay.gateway.wire.Addresses;
import dev.assay.gateway.wire.GatewayLink;
import dev.assay.gateway.wire.Refusal;
import dev.assay.host.Earnings;
import dev.assay.host.HostFolder;
import dev.assay.host.Membership;
import dev.assay.workflow.ledger.Receipt;
import dev.assay.workflow.ledger.Wallet;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A host's own account, reached through the gateway with the host's key. The host may be running meanwhile. */
public final class HostAccount implements AutoCloseable {
    private final HostName name;
    private final String address;
    private final GatewayLink link;
    private final Earnings earnings;

    public HostAccount(Home home, @Nullable HostName named) throws IOException {
        Membership member =
                HostMembership.find(home, null, named, new HostName("host")).membership();
        this.name = member.name();
        this.address = member.address();
        Path key = HostFolder.keyFile(home.host(name));
        if (!Files.exists(key)) {
            throw ClientException.badInput("no host " + name + " has run from " + home.root()
                    + ". A host withdraws on its own machine; name it with --host.");
        }
        this.link = new GatewayLink(Addresses.parse(address), member.certificate(), name, KeyFile.load(key));
        this.earnings = new Earnings(link, name, home.host(name));
    }

    public HostName name() {
        return name;
    }

    public GatewayLink link() {
        return link;
    }

    public Wallet look() throws IOException {
        try {
            return earnings.look();
        } catch (StatusRuntimeException e) {
            throw explained(e);
        }
    }

    /** Withdraws so many credits, or else all. */
    public Receipt withdraw(@Nullable Long credits) throws IOException {
        Wallet wallet = look();
        if (wallet.balance() == 0) {
            throw ClientException.badInput(name + " has no credits to withdraw. A job pays when it ends.");
        }
        try {
            return earnings.withdraw(wallet, credits != null ? credits : wallet.balance());
        } catch (StatusRuntimeException e) {
            throw explained(e);
        }
    }

    public Path file(Receipt receipt) {
        return earnings.file(receipt);
    }

    private ClientException explained(StatusRuntimeException failure) {
        String words = Text.harmless(failure.getStatus().getDescription());
        if (Refusal.in(failure.getTrailers()).isPresent()) {
            return ClientException.failed(words);
        }
        return failure.getStatus().getCode() == Status.Code.FAILED_PRECONDITION
                ? ClientException.badInput(words + ".")
                : ClientException.failed("the gateway at " + address + " does not answer (" + words
                        + "). If a withdrawal went through all the same, 'assay credits balance' fetches its receipt.");
    }

    @Override
    public void close() {
        link.close();
    }
}

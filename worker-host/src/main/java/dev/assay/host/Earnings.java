package dev.assay.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.crypto.AtomicFile;
import dev.assay.crypto.CryptoException;
import dev.assay.gateway.wire.GatewayLink;
import dev.assay.workflow.ledger.Receipt;
import dev.assay.workflow.ledger.Wallet;
import dev.assay.workflow.ledger.Withdrawal;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A host's balance with its owner, and the receipts for what it has withdrawn. */
public final class Earnings {
    private final GatewayLink link;
    private final HostName name;
    private final Path receipts;
    private volatile @Nullable Wallet lastSeen;

    public Earnings(GatewayLink link, HostName name, Path hostFolder) {
        this.link = link;
        this.name = name;
        this.receipts = hostFolder.resolve("receipts");
    }

    /** Asks the owner, and keeps the latest receipt if an earlier withdrawal did not get to. */
    public Wallet look() throws IOException {
        Wallet wallet = link.balance();
        lastSeen = wallet;
        if (wallet.last() != null) {
            keep(wallet.last());
        }
        return wallet;
    }

    /** Withdraws from a wallet that was just looked at, so that no receipt is ever skipped. */
    public Receipt withdraw(Wallet wallet, long credits) throws IOException {
        Receipt receipt = link.withdraw(new Withdrawal(name, wallet.nextSequence(), credits));
        lastSeen = new Wallet(wallet.balance() - credits, receipt);
        keep(receipt);
        return receipt;
    }

    public Path file(Receipt receipt) {
        // With another owner the count starts again.
        return receipts.resolve(receipt.withdrawal().sequence() + "-"
                + receipt.signature().sha256().abbreviated() + ".json");
    }

    Optional<Wallet> lastSeen() {
        return Optional.ofNullable(lastSeen);
    }

    private void keep(Receipt receipt) throws IOException {
        if (Files.exists(file(receipt))) {
            return;
        }
        try {
            receipt.verify();
        } catch (CryptoException e) {
            throw new IOException(
                    "the owner's signature on receipt " + receipt.withdrawal().sequence() + " is not valid", e);
        }
        AtomicFile.createPrivate(file(receipt), (Json.pretty(receipt) + "\n").getBytes(UTF_8));
    }
}

package dev.assay.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.crypto.CryptoException;
import dev.assay.crypto.Identity;
import dev.assay.gateway.wire.GatewayApi;
import dev.assay.workflow.ledger.Books;
import dev.assay.workflow.ledger.Receipt;
import dev.assay.workflow.ledger.Wallet;
import dev.assay.workflow.ledger.Withdrawal;
import dev.assay.workflow.message.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EarningsTest {
    @TempDir
    Path folder;

    private StandInGateway gateway;
    private Earnings earnings;

    @BeforeEach
    void connect() throws IOException {
        gateway = new StandInGateway();
        earnings = new Earnings(gateway.link, StandInGateway.NAME, folder);
    }

    @AfterEach
    void close() {
        gateway.close();
    }

    @Test
    void withdrawalFollowsTheLastOneAndKeepsItsReceipt() throws IOException {
        List<Withdrawal> asked = gateway.answer(GatewayApi.WITHDRAW, this::receipt);
        Receipt receipt = earnings.withdraw(new Wallet(100, receipt(withdrawal(4, 1))), 30);
        assertThat(asked).containsExactly(withdrawal(5, 30));
        assertThat(earnings.lastSeen()).contains(new Wallet(70, receipt));
        assertThat(Json.parse(Files.readAllBytes(earnings.file(receipt)), Receipt.class))
                .isEqualTo(receipt);
    }

    @Test
    void receiptWhoseAnswerWasLostIsKeptAtTheNextLook() throws IOException {
        Receipt lost = receipt(withdrawal(1, 30));
        gateway.answer(GatewayApi.BALANCE, nothing -> new Wallet(70, lost));
        assertThat(earnings.look().balance()).isEqualTo(70);
        assertThat(earnings.file(lost)).isNotEmptyFile();
    }

    @Test
    void receiptThatTheOwnerDidNotSignIsNotKept() {
        Receipt signed = receipt(withdrawal(1, 30));
        Receipt altered = new Receipt(
                signed.version(),
                withdrawal(1, 3),
                signed.hostKeys(),
                signed.entry(),
                signed.epochMillis(),
                signed.owner(),
                signed.signature());
        gateway.answer(GatewayApi.BALANCE, nothing -> new Wallet(70, altered));
        assertThatThrownBy(earnings::look).isInstanceOf(IOException.class).hasCauseInstanceOf(CryptoException.class);
        assertThat(earnings.file(altered)).doesNotExist();
    }

    @Test
    void anotherOwnersReceiptOfTheSameNumberGetsAnotherFile() {
        Receipt other = Receipt.sign(
                Identity.generate(), gateway.host.publicIdentity(), new Books.Withdrawn(withdrawal(1, 30), 1, 1));
        assertThat(earnings.file(other)).isNotEqualTo(earnings.file(receipt(withdrawal(1, 30))));
    }

    private static Withdrawal withdrawal(long sequence, long credits) {
        return new Withdrawal(StandInGateway.NAME, sequence, credits);
    }

    private Receipt receipt(Withdrawal request) {
        return Receipt.sign(gateway.owner, gateway.host.publicIdentity(), new Books.Withdrawn(request, 1, 1));
    }
}

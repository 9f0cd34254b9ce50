package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.assay.bench.ScratchHome;
import dev.assay.orchestration.ledger.Ledger;
import dev.assay.orchestration.payload.Converter;
import dev.assay.temporal.connection.TemporalConnection;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.workflowservice.v1.GetWorkflowExecutionHistoryRequest;
import io.temporal.api.workflowservice.v1.GetWorkflowExecutionHistoryResponse;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 6, unit = TimeUnit.MINUTES)
class CreditsIT {
    private static final String PRICED = RealCluster.JOB + "hosts: {min: 3}\npay: {creditsPerTflop: 1000000}\n";

    @Test
    void killsDuringSettlementPayNobodyTwiceAndLoseNothing(@TempDir Path loaded) throws Exception {
        try (RealCluster cluster = new RealCluster()) {
            ScratchHome assay = cluster.assay;
            assay.environment()
                    .put(
                            "ASSAY_JAVA_OPTIONS",
                            System.getenv().getOrDefault("ASSAY_JAVA_OPTIONS", "") + " -Xlog:class+load:file=" + loaded
                                    + "/%p");
            String address =
                    cluster.up("--hosts", 2, "--drill", "lazy").path("temporal").asText();
            assay.run("credits", "add", 5_000, "--id", "=first", "--json").json();
            String id = cluster.detach(PRICED);
            cluster.awaitStatus(id, status -> status.path("state").asText().equals("AWAITING_FUNDS"));

            try (TemporalConnection temporal = TemporalConnection.local(address, Converter.JSON, "test")) {
                // The server dies as the job asks for its settlement, and the coordinator as the ledger has made it.
                var asked = upon(
                        temporal,
                        id,
                        cluster,
                        "temporal",
                        event -> event.getActivityTaskScheduledEventAttributes()
                                .getActivityType()
                                .getName()
                                .equals("Settle"));
                var made = upon(
                        temporal,
                        Ledger.ID,
                        cluster,
                        "coordinator",
                        event -> event.getWorkflowExecutionUpdateAcceptedEventAttributes()
                                .getAcceptedRequest()
                                .getInput()
                                .getName()
                                .equals("settle"));
                for (int sent = 0; sent < 2; sent++) {
                    cluster.temporal(
                                    "workflow",
                                    "update",
                                    "execute",
                                    "--workflow-id",
                                    id,
                                    "--name",
                                    "deposit",
                                    "--input",
                                    100,
                                    "--update-id",
                                    "once")
                            .json();
                }
                assertThat(assay.run("credits", "deposit", id, 900, "--json")
                                .json()
                                .path("deposited")
                                .asLong())
                        .isEqualTo(1_000);
                asked.get();
                assertThat(cluster.up().path("temporal").asText()).isEqualTo(address);
                made.get();
                cluster.up();
            }

            JsonNode result = assay.run("result", id, "--out", "out", "--json").json();
            JsonNode paid = result.at("/ledger/paid");
            assertThat(result.path("convictions").findValuesAsText("host")).containsExactly("drill-lazy");
            assertThat(paid.properties()).extracting(Map.Entry::getKey).containsExactly("host-1", "host-2");
            JsonNode balances = assay.run("credits", "balance", "--json").json();
            assertThat(balances.path("hosts")).isEqualTo(paid);
            assertThat(balances.path("escrow")).isEmpty();
            assertThat(balances.path("owner").asLong())
                    .isEqualTo(5_000
                            - paid.path("host-1").asLong()
                            - paid.path("host-2").asLong());
            assertThat(assay.run("audit", "out/audit.zip").out())
                    .contains("1000 credits deposited", "The audit passed");

            assertThat(assay.run("credits", "withdraw", "--host", "host-1", "--json")
                            .json()
                            .at("/withdrawal/credits"))
                    .isEqualTo(paid.path("host-1"));
            assertThat(assay.run(
                                    "credits",
                                    "receipt",
                                    assay.home()
                                            .resolve("hosts/host-1/receipts")
                                            .toFile()
                                            .listFiles()[0])
                            .out())
                    .contains("host-1 withdrew");
            List<String> statement =
                    assay.run("credits", "statement").out().lines().toList();
            assertThat(statement)
                    .map(line -> line.split(",", -1)[2])
                    .containsExactly("kind", "issue", "deposit", "deposit", "payout", "payout", "refund", "withdrawal");
            assertThat(statement.get(1)).endsWith(",5000,'=first");

            List<String> classes = new ArrayList<>();
            for (File log : loaded.toFile().listFiles()) {
                classes.add(Files.readString(log.toPath()));
            }
            assertThat(classes.stream().filter(log -> log.contains("dev.assay.host.PayGuard ")))
                    .hasSize(3);
            assertThat(classes.stream().filter(log -> log.contains("org.web3j") || log.contains("dev.assay.evm.Rpc")))
                    .hasSize(0);
        }
    }

    /** Kills a process as soon as a workflow's history has such an event. */
    private static CompletableFuture<Void> upon(
            TemporalConnection temporal,
            String workflow,
            RealCluster cluster,
            String victim,
            Predicate<HistoryEvent> wanted) {
        JsonNode process = cluster.process(victim);
        var request = GetWorkflowExecutionHistoryRequest.newBuilder()
                .setNamespace(temporal.namespace())
                .setExecution(WorkflowExecution.newBuilder().setWorkflowId(workflow))
                .setWaitNewEvent(true);
        return CompletableFuture.runAsync(
                () -> {
                    GetWorkflowExecutionHistoryResponse page = GetWorkflowExecutionHistoryResponse.getDefaultInstance();
                    while (page.getHistory().getEventsList().stream().noneMatch(wanted)
                            && !temporal.client().getWorkflowServiceStubs().isShutdown()) {
                        try {
                            page = temporal.client()
                                    .getWorkflowServiceStubs()
                                    .blockingStub()
                                    .getWorkflowExecutionHistory(request.setNextPageToken(page.getNextPageToken())
                                            .build());
                        } catch (StatusRuntimeException down) {
                            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
                        }
                    }
                    ProcessHandle.of(process.path("pid").asLong()).ifPresent(handle -> {
                        handle.destroyForcibly();
                        handle.onExit()
                                .completeOnTimeout(handle, 1, TimeUnit.SECONDS)
                                .join();
                    });
                },
                watch -> new Thread(watch).start());
    }
}

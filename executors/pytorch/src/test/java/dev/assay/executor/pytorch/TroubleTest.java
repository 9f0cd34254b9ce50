package dev.assay.executor.pytorch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.executor.ModelException;
import dev.assay.executor.Numerics;
import dev.assay.executor.Tensor;
import dev.assay.executor.process.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(180)
class TroubleTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Model model = Fixtures.executor(Sandbox.AUTO).open(Troubled.spec(), Numerics.DEFAULT);

    @Test
    void anErrorNamesTheOwnersLinesAndCostsNoProcess() {
        Checkpoint expected = Troubled.run(model, Troubled.FINE);
        List<ProcessHandle> before = ProcessHandle.current().children().toList();
        float[] orders = new float[5_000];
        orders[1] = Troubled.RAISE;

        assertThatThrownBy(() -> Troubled.run(model, orders))
                .isInstanceOf(ModelException.class)
                .hasMessageMatching(
                        "troubled.py:\\d+ in fail: ValueError: no such luck \\(at `raise .*`, from troubled.py:\\d+ in forward\\)"
                                + "\nTraceback \\(most recent call last\\):(?s).*\nValueError: no such luck");
        assertThatThrownBy(() -> Troubled.run(model, Troubled.RAISE)).isInstanceOf(ModelException.class);

        assertThat(Troubled.run(model, Troubled.FINE)).isEqualTo(expected);
        assertThat(ProcessHandle.current().children()).isSubsetOf(before);
    }

    @Test
    void thePythonSidesOwnTestsPass() throws IOException, InterruptedException {
        assertThat(Fixtures.python("", "-m", "unittest")).containsPattern("Ran [1-9]\\d* tests");
    }

    @Test
    void aCrashIsTheMachinesTroubleAndTheModelGoesOn() {
        Checkpoint expected = Troubled.run(model, Troubled.FINE);

        assertThatThrownBy(() -> Troubled.run(model, Troubled.CRASH))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("status 137", "perhaps for want of memory");

        assertThat(Troubled.run(model, Troubled.FINE)).isEqualTo(expected);
    }

    @Test
    void tooLittleMemoryIsTheMachinesTrouble() {
        assertThatThrownBy(() -> Troubled.run(model, Troubled.EXHAUST))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("memory");
    }

    @Test
    void anInterruptEndsAStepThatHangsAndAllItsProcesses() {
        FutureTask<Checkpoint> task = new FutureTask<>(() -> Troubled.run(model, Troubled.HANG));
        Thread thread = new Thread(task);
        thread.start();
        List<ProcessHandle> family = awaitHanging(ProcessHandle.current());

        thread.interrupt();

        assertThatThrownBy(task::get).hasCauseInstanceOf(CancellationException.class);
        awaitEnd(family);
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "OFF"})
    void killingTheParentLeavesNoProcess(Sandbox sandbox) throws IOException {
        Process parent = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Troubled.class.getName(),
                        RealPyTorch.python().toString(),
                        sandbox.name())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        List<ProcessHandle> family;
        try {
            family = awaitHanging(parent.toHandle());
        } finally {
            parent.destroyForcibly();
        }
        awaitEnd(family);
    }

    @Test
    void theSandboxHasNoNetworkAndNoneOfTheHostsFiles() throws IOException {
        assumeTrue(Sandbox.obstacle().isEmpty(), () -> Sandbox.obstacle().orElseThrow());

        assertThat(lookAround(model)).startsWith(0, 0, 0, 1);
    }

    @Test
    void withoutASandboxOnlyTheEnvironmentIsHiddenAndNumericsApply() throws IOException {
        assertThat(System.getenv()).containsKey("OPT_OUT_TRACKING");
        try (Model other = Fixtures.executor(Sandbox.OFF).open(Troubled.spec(), new Numerics("cpu", 2, true))) {
            assertThat(lookAround(other)).containsExactly(1, 1, 0, 2, 1);
        }
    }

    @Test
    void aMissingDeviceIsNamed() {
        assertThatThrownBy(() -> Fixtures.executor(Sandbox.AUTO).start(new Numerics("cuda:99", 1, false)))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("cannot use cuda:99", "use the device cpu");
    }

    /** Whether it reaches this test's server, sees its file and has its environment; its threads; whether it is portable. */
    private static float[] lookAround(Model model) throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Tensor order = Tensor.ofFloats(List.of(1, 2), Troubled.LOOK_AROUND, server.getLocalPort());
            return model.predict(model.initialWeights(1), order).toFloats();
        }
    }

    /** The child whose model has begun to hang, with all that it started. */
    private static List<ProcessHandle> awaitHanging(ProcessHandle parent) {
        ProcessHandle child = await().atMost(PATIENCE)
                .until(() -> parent.children().filter(TroubleTest::hangs).findFirst(), Optional::isPresent)
                .orElseThrow();
        return Stream.concat(Stream.of(child), child.descendants()).toList();
    }

    private static boolean hangs(ProcessHandle child) {
        return child.descendants()
                .anyMatch(process -> process.info().command().orElse("").endsWith("sleep"));
    }

    /** An orphan that nothing has reaped yet counts as alive, but has no command any more. */
    private static void awaitEnd(List<ProcessHandle> family) {
        try {
            await().atMost(PATIENCE)
                    .until(() -> family.stream()
                            .allMatch(process -> !process.isAlive()
                                    || process.info().command().isEmpty()));
        } finally {
            family.forEach(ProcessHandle::destroyForcibly);
        }
    }
}

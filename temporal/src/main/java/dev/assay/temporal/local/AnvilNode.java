package dev.assay.temporal.local;

import dev.assay.executor.StateFolder;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** A private EVM chain on loopback, which makes a block for each transaction and keeps its state in a file. */
public final class AnvilNode {
    private static final String VERSION = "1.7.1";
    private static final Duration INSTALL_LIMIT = Duration.ofMinutes(30);

    private AnvilNode() {}

    /** The program from the PATH, or else as its makers publish it on npm. Nothing if there is neither it nor npm. */
    public static Optional<Path> find(Map<String, String> environment, Consumer<String> progress) throws IOException {
        SearchPath path = SearchPath.of(environment);
        String build = "anvil-" + (System.getProperty("os.name").startsWith("Mac") ? "darwin" : "linux") + "-"
                + (System.getProperty("os.arch").equals("aarch64") ? "arm64" : "amd64");
        String inside = "node_modules/@foundry-rs/" + build + "/bin/anvil";
        Path prefix = StateFolder.cache(environment).resolve("anvil-" + VERSION);
        Optional<Path> npm = path.find("npm");
        if (path.find("anvil").isEmpty() && npm.isPresent()) {
            AtomicFolder.create(prefix, folder -> SearchPath.isProgram(folder.resolve(inside)), draft -> {
                progress.accept("Installing Anvil " + VERSION + " with npm into " + prefix.getParent() + " (once)");
                SetupCommand.run(
                        new ProcessBuilder(
                                npm.get().toString(),
                                "install",
                                "--prefix",
                                draft.toString(),
                                "--ignore-scripts",
                                "--no-audit",
                                "--no-fund",
                                "--no-update-notifier",
                                "@foundry-rs/" + build + "@" + VERSION),
                        INSTALL_LIMIT);
                // Its install script would do no more than this.
                var unusedUnlessMissing = draft.resolve(inside).toFile().setExecutable(true, false);
            });
        }
        return path.find("anvil").or(() -> Optional.of(prefix.resolve(inside)).filter(SearchPath::isProgram));
    }

    /** No web page may call it, since anybody who can may rewrite it. */
    public static ProgramCommand launch(Path program, Path stateFolder, int port) {
        Path folder = stateFolder.toAbsolutePath();
        return new ProgramCommand(
                List.of(
                        program.toString(),
                        "--host",
                        Ports.LOOPBACK,
                        "--port",
                        Integer.toString(port),
                        "--no-cors",
                        "--quiet",
                        "--state",
                        folder.resolve("state.json").toString(),
                        "--state-interval",
                        "2",
                        "--cache-path",
                        folder.resolve("cache").toString()),
                Map.of());
    }

    public static boolean isReady(int port) {
        try (Socket socket = new Socket()) {
            socket.connect(Ports.onLoopback(port));
            return true;
        } catch (IOException notYet) {
            return false;
        }
    }
}

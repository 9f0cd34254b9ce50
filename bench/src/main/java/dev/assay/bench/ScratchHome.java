package dev.assay.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.assay.temporal.local.Programs;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A new Assay home in a temporary folder. Closing it stops its cluster and removes it. */
public final class ScratchHome implements AutoCloseable {
    private final Path root;
    private final Path folder;
    private final Map<String, String> environment = new HashMap<>();

    private final Deque<Closeable> beside = new ArrayDeque<>();
    private UnaryOperator<ProcessBuilder> place = UnaryOperator.identity();

    /** Uses the launcher of the checkout at this root. */
    public ScratchHome(Path root) throws IOException {
        this.root = root.toAbsolutePath().normalize();
        this.folder = Files.createTempDirectory("assay sandbox");
        environment.put("ASSAY_HOME", home().toString());
    }

    public Path root() {
        return root;
    }

    /** A folder for the caller's own files, and the working directory of every command. */
    public Path folder() {
        return folder;
    }

    public Path home() {
        return folder.resolve("home");
    }

    /** Variables that every command gets. */
    public Map<String, String> environment() {
        return environment;
    }

    public Command.Outcome run(Object... arguments) throws IOException, InterruptedException {
        return Command.run(command(arguments));
    }

    /** Has every later command run in a network namespace of its own, where nothing can be installed any more. */
    Network isolate() throws IOException, InterruptedException {
        Programs programs = new Programs(System.getenv(), System.err::println);
        for (Programs.CondaPackage server : List.of(Programs.TEMPORAL, Programs.KUBO, SeaweedServer.PROGRAM)) {
            var unused = programs.find(server);
        }
        Network network = new Network();
        closeLater(network);
        place = program -> network.on(Network.OWNER, program);
        return network;
    }

    /** The same program, where the commands run. */
    ProcessBuilder here(ProcessBuilder program) {
        return place.apply(program);
    }

    /** Once the cluster is down, and the latest first. */
    void closeLater(Closeable resource) {
        beside.push(resource);
    }

    public ProcessBuilder command(Object... arguments) {
        return here(commandAnywhere(arguments));
    }

    ProcessBuilder commandAnywhere(Object... arguments) {
        ProcessBuilder program = new ProcessBuilder(
                        Stream.concat(Stream.of(root.resolve("assay")), Stream.of(arguments))
                                .map(Object::toString)
                                .toList())
                .directory(folder.toFile());
        // Whatever server the user's own settings name must not be touched.
        program.environment()
                .keySet()
                .removeIf(
                        name -> name.startsWith("TEMPORAL_") || name.startsWith("AWS_") || name.equals("ASSAY_STORE"));
        program.environment()
                .put("TEMPORAL_CONFIG_FILE", folder.resolve("no-temporal.toml").toString());
        program.environment().putAll(environment);
        return program;
    }

    /** Kills one of the processes that {@code up --json} listed, with no chance to clean up. */
    public static void kill(JsonNode process) {
        ProcessHandle.of(process.path("pid").asLong()).ifPresent(ProcessHandle::destroyForcibly);
    }

    @Override
    public void close() throws IOException {
        try {
            run("down");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        while (!beside.isEmpty()) {
            beside.pop().close();
        }
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}

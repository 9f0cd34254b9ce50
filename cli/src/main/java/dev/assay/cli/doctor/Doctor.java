package dev.assay.cli.doctor;

import dev.assay.audit.text.FileErrors;
import dev.assay.client.connection.Endpoints;
import dev.assay.client.console.ClientException;
import dev.assay.client.home.ClusterState;
import dev.assay.client.home.Home;
import dev.assay.compute.model.Engines;
import dev.assay.executor.Executor;
import dev.assay.executor.Numerics;
import dev.assay.temporal.connection.TemporalConnection;
import dev.assay.temporal.local.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** Looks at this machine. It installs no program and makes no home. */
public final class Doctor {
    private static final long LITTLE_ROOM_BYTES = 1L << 30;

    private final Home home;
    private final Numerics numerics;
    private final Programs programs = new Programs(System.getenv(), line -> {});

    public Doctor(Home home, Numerics numerics) {
        this.home = home;
        this.numerics = numerics;
    }

    public List<Finding> examine() {
        List<Finding> findings = new ArrayList<>();
        findings.add(Finding.ok("java", Runtime.version() + " at " + System.getProperty("java.home")));
        findings.add(home());
        findings.add(program(
                "temporal", programs.installed(Programs.TEMPORAL), "a local cluster forgets its jobs when it stops"));
        findings.add(program("ipfs", programs.installed(Programs.KUBO), "the store is a folder"));
        findings.addAll(executors());
        findings.add(cluster());
        return findings;
    }

    private Finding home() {
        Path existing = home.root();
        while (!Files.exists(existing) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
            return Finding.broken(
                    "home", existing + " is no folder that can be written to. Set " + Home.VARIABLE + " to one.");
        }
        try {
            String owner = home.hasOwner()
                    ? ", with the owner's key "
                            + home.owner().publicIdentity().fingerprint().abbreviated()
                    : "";
            long room = Files.getFileStore(existing).getUsableSpace();
            String found =
                    String.format(Locale.ROOT, "%s%s; %.1f GB are free", home.root(), owner, (double) room / 1e9);
            return room < LITTLE_ROOM_BYTES
                    ? Finding.missing("home", found + ". 'assay gc' frees what ended jobs left.")
                    : Finding.ok("home", found);
        } catch (IOException | RuntimeException e) {
            return Finding.broken("home", ClientException.explaining(e).getMessage());
        }
    }

    private Finding program(String name, Optional<Path> installed, String without) {
        if (installed.isEmpty()) {
            return Finding.missing(
                    name,
                    programs.installer()
                            .map(installer -> "'assay up' will install it from conda-forge, with " + installer + ".")
                            .orElse("without it " + without + ". Put '" + name
                                    + "' on the PATH, or install micromamba and Assay will fetch it."));
        }
        try {
            return Finding.ok(name, Programs.version(installed.get()) + " at " + installed.get());
        } catch (IOException e) {
            return Finding.broken(name, FileErrors.describe(e) + ". Repair it, or remove it.");
        }
    }

    private List<Finding> executors() {
        Engines engines;
        try {
            engines = Engines.installed(numerics);
        } catch (IllegalStateException e) {
            return List.of(Finding.broken("plug-ins", e.getMessage()));
        }
        List<Finding> findings = new ArrayList<>();
        for (String name : engines.names()) {
            Executor executor = engines.executor(name);
            try {
                executor.start(numerics);
                findings.add(Finding.ok(name, "the executor starts (" + engines.describe() + ")"));
                executor.caveat().ifPresent(caveat -> findings.add(Finding.missing(name, caveat)));
                if (executor.computesExactly()) {
                    executor.checkExactArithmetic(numerics);
                    findings.add(Finding.ok(name, "exact arithmetic gives the bits on record"));
                }
            } catch (IllegalStateException e) {
                // Only jobs that bring their own code need such an executor.
                findings.add(
                        executor.runsOwnersCode()
                                ? Finding.missing(name, String.valueOf(e.getMessage()))
                                : Finding.broken(name, e.getMessage()));
            }
        }
        engines.release();
        return findings;
    }

    private Finding cluster() {
        try {
            Optional<Endpoints> elsewhere = Endpoints.elsewhere(home);
            if (elsewhere.isPresent()) {
                try (TemporalConnection temporal = elsewhere.get().connect("doctor")) {
                    temporal.requireReachable(Duration.ofSeconds(3));
                    return Finding.ok(
                            "cluster", "namespace " + temporal.namespace() + " answers at " + temporal.address());
                }
            }
            return ClusterState.ifUp(home)
                    .map(Doctor::local)
                    .orElse(Finding.ok("cluster", "none is up. 'assay up' starts one, and 'assay run' its own."));
        } catch (IOException | RuntimeException e) {
            return Finding.broken("cluster", ClientException.explaining(e).getMessage());
        }
    }

    private static Finding local(ClusterState state) {
        List<ClusterState.Member> dead = state.members().stream()
                .filter(member -> !member.daemon().alive())
                .toList();
        if (dead.isEmpty()) {
            return Finding.ok(
                    "cluster",
                    state.members().size() + " processes are up"
                            + state.ui().map(ui -> ", with the UI at " + ui).orElse(""));
        }
        String detail = dead.stream().map(ClusterState.Member::name).collect(Collectors.joining(", "))
                + " died. 'assay up' restarts what did.";
        return dead.stream().allMatch(member -> member.role() == ClusterState.Role.HOST)
                ? Finding.missing("cluster", detail)
                : Finding.broken("cluster", detail);
    }
}

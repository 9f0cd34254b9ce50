package dev.assay.cli.cluster;

import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.home.ClusterShape;
import dev.assay.client.home.ClusterShape.Store;
import dev.assay.client.home.ClusterState;
import dev.assay.client.home.Home;
import dev.assay.gateway.wire.Addresses;
import dev.assay.temporal.local.InMemoryServer;
import dev.assay.temporal.local.KuboNode;
import dev.assay.temporal.local.ProgramCommand;
import dev.assay.temporal.local.Programs;
import dev.assay.temporal.local.TemporalServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** The programs that a local cluster will run, and the store that follows from them. */
record ServerPrograms(Optional<Path> temporal, Optional<Path> ipfs, Store store) {
    private static final String HOW =
            "Put 'temporal' and 'ipfs' on the PATH, or install micromamba and Assay will fetch them.";

    /** Finds or installs the programs. It falls back to less only where that hides nothing that the home has stored. */
    static ServerPrograms choose(ClusterShape shape, ClusterState last) throws IOException {
        Programs programs = new Programs(System.getenv(), Console::say);
        Optional<Path> temporal = programs.find(Programs.TEMPORAL);
        if (temporal.isEmpty() && last.durable()) {
            throw ClientException.failed("this home's jobs are in a Temporal server, but the program is gone. " + HOW);
        }
        Optional<Store> before = last.durable() || last.isUp() ? Optional.of(last.store()) : Optional.empty();
        Optional<Store> wanted = Optional.ofNullable(shape.store()).or(() -> before);
        if (before.isPresent() && !wanted.equals(before)) {
            if (last.isUp()) {
                throw ClientException.badInput(
                        "the cluster is running on the " + before.get() + " store. Run 'assay down' first.");
            }
            Console.say("Jobs and data in the " + before.get() + " store stay there, and open again with --store "
                    + before.get() + ".");
        }
        Optional<Path> ipfs =
                wanted.orElse(Store.IPFS).equals(Store.IPFS) ? programs.find(Programs.KUBO) : Optional.empty();
        if (ipfs.isEmpty() && wanted.equals(Optional.of(Store.IPFS))) {
            throw ClientException.failed("the ipfs store needs Kubo, which is not installed. " + HOW);
        }
        if (temporal.isEmpty()) {
            Console.say(
                    "This cluster is not durable: Temporal runs in memory, and forgets all jobs when it stops. " + HOW);
        }
        return new ServerPrograms(temporal, ipfs, wanted.orElse(ipfs.isPresent() ? Store.IPFS : Store.DIR));
    }

    ProgramCommand launchTemporal(Home home, ClusterState state) throws IOException {
        return temporal.isPresent()
                ? TemporalServer.launch(temporal.get(), home.folder("temporal"), state.temporalPort(), state.uiPort())
                : InMemoryServer.launch(state.temporalPort());
    }

    ProgramCommand launchKubo(Home home, ClusterState state) throws IOException {
        Path folder = home.folder("ipfs");
        return state.swarm() == null
                ? KuboNode.prepare(ipfs.orElseThrow(), folder, state.ipfsPort())
                : KuboNode.prepareForPeers(
                        ipfs.orElseThrow(), folder, state.ipfsPort(), Addresses.parse(state.swarm()));
    }
}

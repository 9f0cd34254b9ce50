package dev.assay.cli.command;

import com.google.common.net.HostAndPort;
import dev.assay.cli.cluster.ChainAccess;
import dev.assay.cli.hosting.HostLoop;
import dev.assay.cli.hosting.HostMembership;
import dev.assay.cli.option.DatasetOptions;
import dev.assay.cli.option.NumericsOptions;
import dev.assay.cli.option.PolicyOptions;
import dev.assay.cli.option.Quantities;
import dev.assay.cli.option.ServiceOptions;
import dev.assay.cli.terminal.Logging;
import dev.assay.client.console.ClientException;
import dev.assay.client.home.EngineSetup;
import dev.assay.client.home.Home;
import dev.assay.compute.model.Engines;
import dev.assay.executor.drill.Drill;
import dev.assay.gateway.wire.Addresses;
import dev.assay.host.Host;
import dev.assay.host.HostSettings;
import dev.assay.host.JoinException;
import dev.assay.host.Membership;
import dev.assay.workflow.message.HostName;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code assay host}. */
@Command(
        name = "host",
        description = {
            "Run a host in the foreground.",
            "SIGTERM lets it finish its task first, and Ctrl-C ends it at once."
        },
        footer = {"assay host --join INVITATION", "assay host --executors djl,pytorch --min-price 50 --idle-timeout 10m"
        })
public final class HostCommand implements Callable<Integer> {
    @Option(
            names = "--join",
            paramLabel = "INVITATION",
            description = "What 'assay invite' printed, or - to read it from standard input.")
    private @Nullable String invitation;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "Default: the name that it joined under; in the owner's home, host or drill-MODE.")
    private @Nullable HostName name;

    @Option(names = "--gateway", paramLabel = "HOST:PORT", description = "Where the gateway is now, if it has moved.")
    private @Nullable HostAndPort gateway;

    @Option(
            names = "--ipfs",
            paramLabel = "URL",
            description = "This machine's Kubo node, to exchange blobs peer to peer.")
    private @Nullable URI ipfs;

    @Option(
            names = "--idle-timeout",
            paramLabel = "TIME",
            converter = Quantities.Time.class,
            description = "Exit after being idle or blocked for so long, such as 10m.")
    private @Nullable Duration idleTimeout;

    @Option(names = "--drill", paramLabel = "MODE", description = "Cheat on purpose: ${COMPLETION-CANDIDATES}.")
    private @Nullable Drill drill;

    @Mixin
    private PolicyOptions policy = new PolicyOptions();

    @Mixin
    private DatasetOptions data = new DatasetOptions();

    @Mixin
    private NumericsOptions numerics = new NumericsOptions();

    @Mixin
    private ServiceOptions service = new ServiceOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Logging.serve();
        if (ipfs != null
                && (ipfs.getHost() == null || !String.valueOf(ipfs.getScheme()).matches("https?"))) {
            throw ClientException.badInput("--ipfs takes a Kubo node's RPC address, such as http://127.0.0.1:5001.");
        }
        Home home = Home.fromEnvironment();
        HostMembership found =
                HostMembership.find(home, invitation, name, new HostName(drill == null ? "host" : "drill-" + drill));
        Membership member = found.membership();
        var settings = new HostSettings(
                member.name(),
                home.host(member.name()),
                gateway != null ? gateway : Addresses.parse(member.address()),
                member.certificate(),
                found.remembered(),
                ipfs,
                policy.policy(),
                drill,
                data.datasets(),
                policy.tokens(new ChainAccess(home, member.name()), service.isPartOfLocalCluster()));
        Engines engines = startEngines();
        Host host = new Host(settings, engines);
        ServiceOptions.closeAtExit(host);
        Logging.copyTo(host::log);
        service.serveMetrics(host.metrics());

        HostLoop loop = new HostLoop(host, idleTimeout);
        try {
            if (loop.begin(found.invitation(), settings.gateway())) {

                LoggerFactory.getLogger(HostCommand.class)
                        .info(
                                "Host {} ({}; {}) is ready for offers from {}",
                                member.name(),
                                engines.describe(),
                                String.join(", ", engines.names()),
                                settings.gateway());
                service.report("");
                loop.work();
            }
            return 0;
        } catch (JoinException e) {
            if (e.isRevoked()) {
                service.report(String.valueOf(e.getMessage()));
            }
            throw ClientException.failed("this host is refused: " + e.getMessage());
        } finally {
            host.cashCheques();
        }
    }

    /** What an operator has named must work now. A local cluster names all there is, whether or not it is set up. */
    private Engines startEngines() throws IOException {
        if (policy.installsPackages() || !service.isPartOfLocalCluster()) {
            EngineSetup.allowInstalling(policy.installsPackages());
        }
        Engines engines = numerics.startEngines(policy::allowed);
        try {
            if (!service.isPartOfLocalCluster()) {
                engines.names().forEach(executor -> engines.executor(executor).start(engines.numerics()));
            }
        } catch (IllegalStateException e) {
            throw ClientException.badInput(String.valueOf(e.getMessage()));
        }
        return engines;
    }
}

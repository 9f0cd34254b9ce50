package dev.assay.cli.command;

import com.google.common.base.Splitter;
import dev.assay.activities.registry.HostDirectory;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.terminal.Output;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.store.Records;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code assay logs}. */
@Command(
        name = "logs",
        description = {"Show the hosts' logs of a job.", "They are each host's own word."},
        footer = "assay logs digits-1 --host host-2")
public final class LogsCommand extends JobCommand {
    @Option(names = "--host", paramLabel = "NAME", description = "Only this host's.")
    private @Nullable HostName only;

    private record Log(HostName host, List<String> lines) {}

    @Override
    int call(CommandConnection access, JobEntry job, Output output) {
        HostDirectory hosts = access.hosts();
        if (only != null && hosts.standing(only).isEmpty()) {
            throw ClientException.badInput("there is no host '" + only + "'. 'assay hosts' lists them.");
        }
        Records records = new Records(access.vault());
        List<Log> logs = (only == null ? hosts.names() : List.of(only))
                .stream()
                        .flatMap(host -> hosts
                                .log(host, job.job())
                                .map(log -> new Log(host, lines(records.load(log.text(), String.class))))
                                .stream())
                        .toList();
        if (logs.isEmpty()) {
            Console.say((only == null ? "No host has" : only + " has not") + " sent a log of this job.");
        }
        output.show(logs, () -> logs.forEach(log -> log.lines.forEach(line -> Console.print(log.host + "  " + line))));
        return 0;
    }

    /** A long line is folded, since harmless text is cut short. */
    private static List<String> lines(String text) {
        return Splitter.on('\n')
                .omitEmptyStrings()
                .splitToStream(text)
                .flatMap(Splitter.fixedLength(400)::splitToStream)
                .map(Text::harmless)
                .toList();
    }
}

package dev.assay.cli.command;

import com.google.common.base.Splitter;
import dev.assay.audit.text.ClassNames;
import dev.assay.audit.text.RequestText;
import dev.assay.audit.text.Shell;
import dev.assay.audit.text.StatusText;
import dev.assay.audit.text.SweepText;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.option.OutOption;
import dev.assay.cli.option.Output;
import dev.assay.cli.option.TrackingOption;
import dev.assay.client.connection.Connection;
import dev.assay.client.console.Console;
import dev.assay.client.job.JobHandle;
import dev.assay.client.job.RequestHandle;
import dev.assay.client.job.SweepHandle;
import dev.assay.client.job.Verifying;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.sweep.SweepResult;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands about jobs that have been started. */
public final class JobCommands {
    private static final int MOST_HOSTS_QUOTED = 4;
    private static final String SWEEP_HAS_ENDED = "The sweep has already ended.";

    private record Log(HostName host, List<String> lines) {}

    private static final class JobId {
        @Parameters(paramLabel = "ID", description = "The id of a job or a sweep.")
        private String id = "";

        JobHandle in(Connection cluster) {
            return JobHandle.find(cluster, id);
        }

        /** Returns the exit status. */
        int follow(Following following, boolean quietly) throws IOException {
            Optional<SweepHandle> sweep = SweepHandle.find(following.cluster(), id);
            return sweep.isPresent() ? following.sweep(sweep.get()) : following.job(in(following.cluster()), quietly);
        }
    }

    private static final class JobOrRequestId {
        @Parameters(paramLabel = "ID", description = "The id of a job, a sweep, or a request for predictions.")
        private String id = "";

        Optional<RequestHandle> request(Connection cluster) {
            return RequestHandle.unlessAJob(cluster, id);
        }

        JobHandle job(Connection cluster) {
            return JobHandle.find(cluster, id);
        }
    }

    private JobCommands() {}

    @Command(description = "List all jobs and requests for predictions, oldest first.", footer = "assay jobs --json")
    static void jobs(@Mixin Output output) throws IOException {
        try (CommandConnection cluster = CommandConnection.existing()) {
            List<JobRow> rows = JobRow.all(cluster);
            output.show(rows, () -> JobRow.table(rows));
        }
    }

    @Command(description = "Show one job or request as it stands.", footer = "assay status digits-1 --json")
    static void status(@Mixin JobOrRequestId id, @Mixin Output output) throws IOException {
        try (CommandConnection cluster = CommandConnection.existing()) {
            Optional<SweepHandle> sweep = SweepHandle.find(cluster, id.id);
            if (sweep.isPresent()) {
                show(sweep.get(), output);
                return;
            }
            id.request(cluster).ifPresentOrElse(request -> show(request.status(), output), () -> {
                JobHandle job = id.job(cluster);
                JobStatus status = job.status();
                showWithVerdict(cluster, status, output);
                job.hostsWords(status, MOST_HOSTS_QUOTED).forEach(Console::say);
            });
        }
    }

    @Command(description = "Follow a job live until it ends.", footer = "assay watch digits-1")
    static int watch(@Mixin JobId id, @Mixin TrackingOption trackers, @Mixin Output output) throws IOException {
        try (CommandConnection cluster = CommandConnection.existing()) {
            return id.follow(new Following(cluster, new OutOption(), trackers, output), /* quietly= */ false);
        }
    }

    @Command(description = "Wait for a job to end, and write its outputs.", footer = "assay result digits-1 --out out")
    static int result(@Mixin JobId id, @Mixin OutOption out, @Mixin TrackingOption trackers, @Mixin Output output)
            throws IOException {
        try (CommandConnection cluster = CommandConnection.existing()) {
            out.requireWritable();
            return id.follow(new Following(cluster, out, trackers, output), /* quietly= */ true);
        }
    }

    @Command(description = "End a job after the round under way, and keep the model.", footer = "assay stop digits-1")
    static void stop(@Mixin JobId id, @Mixin Output output) throws IOException {
        try (CommandConnection cluster = CommandConnection.existing()) {
            Optional<SweepHandle> sweep = SweepHandle.find(cluster, id.id);
            if (sweep.isPresent()) {
                Console.say(
                        sweep.get().stop() ? "Its jobs end after their rounds, and no more start." : SWEEP_HAS_ENDED);
                show(sweep.get(), output);
                return;
            }
            JobHandle job = id.in(cluster);
            String waiting = "'assay result " + Shell.word(job.id()) + " --out DIR' waits for its model.";
            Console.say(job.stop() ? "The job ends after this round. " + waiting : hasEnded(job));
            show(cluster, job.status(), output);
        }
    }

    @Command(description = "End a job or request now, and free its hosts.", footer = "assay cancel digits-1")
    static void cancel(@Mixin JobOrRequestId id, @Mixin Output output) throws IOException {
        try (CommandConnection cluster = CommandConnection.existing()) {
            Optional<SweepHandle> sweep = SweepHandle.find(cluster, id.id);
            if (sweep.isPresent()) {
                cancelSweep(sweep.get(), output);
                return;
            }
            id.request(cluster)
                    .ifPresentOrElse(
                            request -> cancelRequest(request, output), () -> cancelJob(id.job(cluster), output));
        }
    }

    private static void cancelSweep(SweepHandle sweep, Output output) {
        if (!sweep.cancel()) {
            Console.say(SWEEP_HAS_ENDED);
        }
        sweep.awaitEnd(Duration.ofMinutes(1));
        show(sweep, output);
    }

    private static void show(SweepHandle sweep, Output output) {
        SweepResult result = sweep.result(sweep.status());
        output.show(result, () -> SweepText.summary(result));
    }

    private static void cancelJob(JobHandle job, Output output) {
        if (!job.cancel()) {
            Console.say(hasEnded(job));
        }
        show(job.cluster(), job.awaitEnd().result(), output);
    }

    private static void cancelRequest(RequestHandle request, Output output) {
        if (!request.cancel()) {
            Console.say("Request " + Text.harmless(request.id()) + " has already ended.");
        }
        show(request.awaitEnd(status -> {}).result(), output);
    }

    @Command(
            description = {"Show the hosts' logs of a job or request.", "They are each host's own word."},
            footer = "assay logs digits-1 --host host-2")
    static void logs(
            @Mixin JobOrRequestId id,
            @Option(names = "--host", paramLabel = "NAME", description = "Only this host's.") @Nullable HostName only,
            @Mixin Output output)
            throws IOException {
        try (CommandConnection cluster = CommandConnection.existing()) {
            JobKey job = id.request(cluster)
                    .map(RequestHandle::entry)
                    .orElseGet(() -> id.job(cluster).entry())
                    .job();

            List<HostName> hosts = only == null
                    ? cluster.hosts().names()
                    : List.of(cluster.standing(only).identity().name());
            List<Log> logs = new ArrayList<>();
            for (HostName host : hosts) {
                cluster.hosts()
                        .log(host, job)
                        .ifPresent(log ->
                                logs.add(new Log(host, lines(cluster.vault().loadRecord(log.text(), String.class)))));
            }
            if (logs.isEmpty()) {
                Console.say((only == null ? "No host has" : only + " has not") + " sent a log of this job.");
            }
            output.show(
                    logs,
                    () -> logs.stream()
                            .flatMap(log -> log.lines.stream().map(line -> log.host + "  " + line))
                            .toList());
        }
    }

    private static void show(Connection cluster, JobStatus status, Output output) {
        output.show(status, () -> StatusText.summary(status, ClassNames.of(status, cluster.vault())));
    }

    /** A job's own result never changes, so what {@code assay verify} has found since is laid over it. */
    private static void showWithVerdict(Connection cluster, JobStatus status, Output output) {
        new Verifying(cluster, status)
                .verdict()
                .ifPresentOrElse(
                        verdict -> output.show(
                                verdict.over(status),
                                () -> verdict.over(StatusText.summary(status, ClassNames.of(status, cluster.vault())))),
                        () -> show(cluster, status, output));
    }

    private static void show(RequestStatus status, Output output) {
        output.show(status, () -> RequestText.summary(status));
    }

    private static String hasEnded(JobHandle job) {
        return "Job " + Text.harmless(job.id()) + " has already ended.";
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

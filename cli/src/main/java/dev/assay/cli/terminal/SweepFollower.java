package dev.assay.cli.terminal;

import dev.assay.audit.text.ProgressText;
import dev.assay.audit.text.Shell;
import dev.assay.audit.text.StatusText;
import dev.assay.audit.text.SweepText;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.job.JobHandle;
import dev.assay.client.job.SweepHandle;
import dev.assay.client.tracking.Tracking;
import dev.assay.store.StoreUnavailableException;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.sweep.SweepResult;
import dev.assay.workflow.sweep.SweepStatus;
import io.grpc.StatusRuntimeException;
import io.temporal.client.WorkflowException;
import io.temporal.client.WorkflowNotFoundException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Shows a sweep's progress until it has ended, through any outage of the cluster. */
public final class SweepFollower {
    private static final Duration REFRESH = Duration.ofSeconds(Console.isWatched() ? 1 : 3);

    private final SweepHandle sweep;
    private final Tracking tracking;
    private final Set<String> said = new HashSet<>();
    private final Set<JobKey> ended = new HashSet<>();

    public SweepFollower(SweepHandle sweep, Tracking tracking) {
        this.sweep = sweep;
        this.tracking = tracking;
    }

    /** What Ctrl-C says of a sweep that has been started. */
    public static String goesOn(SweepHandle sweep) {
        String id = Shell.word(sweep.id());
        return "The sweep goes on. To follow it: assay watch " + id + "\nTo end it: assay cancel " + id;
    }

    public SweepResult follow() {
        while (true) {
            sweep.awaitEnd(REFRESH);
            try {
                SweepStatus status = sweep.status();
                show(status);
                if (status.state().ended()) {
                    return sweep.result(status);
                }
            } catch (WorkflowNotFoundException e) {
                throw ClientException.failed("the sweep was deleted from Temporal. 'assay jobs' lists its jobs.");
            } catch (WorkflowException | StatusRuntimeException | StoreUnavailableException e) {
                sayOnce(
                        "The cluster does not answer. The sweep goes on when it is back: 'assay up' restarts what died.");
            }
        }
    }

    private void show(SweepStatus status) {
        SweepText.funds(status).ifPresent(this::sayOnce);
        List<String> live = new ArrayList<>();
        for (JobHandle job : sweep.jobs(status)) {
            if (ended.contains(job.entry().job())) {
                continue;
            }
            String id = Text.harmless(job.id());
            JobStatus now = status.state().ended() ? job.awaitEnd().result() : job.status();
            now.convictions().forEach(conviction -> sayOnce(id + ": convicted " + StatusText.conviction(conviction)));
            if (now.state().ended()) {
                tracking.end(job.awaitEnd());
                ended.add(now.key());
                Console.say(id + ": " + now.state() + " after " + StatusText.count(now.round(), "round")
                        + (now.state().hasModel()
                                ? ", " + StatusText.monitor(now) + " " + StatusText.figure(now.figure(status.monitor()))
                                : ""));
            } else {
                tracking.show(now);
                ProgressText.reasons(now).forEach(reason -> sayOnce("waiting: " + StatusText.indented(reason, "  ")));
                live.add(id + " " + now.round() + "/" + now.plannedRounds());
            }
        }
        Console.flash(String.join("  ", live));
    }

    private void sayOnce(String line) {
        if (said.add(line)) {
            Console.say(line);
        }
    }
}

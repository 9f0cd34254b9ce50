package dev.assay.orchestration.job;

import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.flow.Parallel;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.orchestration.pool.HostConduct;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.Objection;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.event.TaskPlace;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.waiting.HostNeeds;
import dev.assay.workflow.waiting.Obstacle;
import dev.assay.workflow.waiting.Waiting;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Finds out why a job waits for hosts, and whether its own model is the cause. */
final class HostWatch {
    /** Most waits are over by then. */
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);

    /** Among busy hosts something changes all the time, and each look that finds so adds to the history. */
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(16);

    /** An error that a host does not blame on the job may be a passing one. */
    private static final int ERRORS_IN_A_ROW = 3;

    private final HostNeeds needs;
    private final HeldHosts held;
    private final HostConduct conduct;
    private @Nullable Map<HostName, Obstacle> seen;
    private int looks;

    HostWatch(HostNeeds needs, HeldHosts held, HostConduct conduct) {
        this.needs = needs;
        this.held = held;
        this.conduct = conduct;
    }

    /** From now on, looks at the hosts whenever the job waits. */
    void start(BooleanSupplier waiting) {
        Promise<Void> unused = Parallel.regardless(() -> Async.procedure(() -> {
            while (true) {
                Workflow.await(waiting::getAsBoolean);
                Duration pause = FIRST_PAUSE;
                Workflow.sleep(pause);
                while (waiting.getAsBoolean()) {
                    look(seen);
                    Workflow.sleep(pause);
                    pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
                }
                seen = null;
            }
        }));
    }

    /** Missing until it has looked. */
    @Nullable
    Waiting waiting(int fewest) {
        if (seen == null) {
            return null;
        }
        Map<HostName, Event> setbacks = new TreeMap<>(held.setbacks());
        setbacks.replaceAll((host, event) -> event instanceof Event.TaskLost lost
                ? new Event.TaskLost(host, lost.place(), lost.loss().brief())
                : event);
        return Waiting.of(needs, fewest, seen, held.names(), setbacks);
    }

    int looks() {
        return looks;
    }

    /** Returns once the condition holds, or throws once every host has failed its calibration alike. */
    void awaitUnlessTheModelFails(BooleanSupplier condition) {
        while (true) {
            Workflow.await(() -> condition.getAsBoolean() || commonFault().isPresent());
            if (condition.getAsBoolean()) {
                return;
            }
            look(null);
            commonFault().ifPresent(fault -> {
                throw FailureType.JOB_FAULT.failure("the model fails its calibration on every host: " + fault);
            });
        }
    }

    /** One host's word is not enough while another is only offline. */
    private Optional<String> commonFault() {
        if (seen == null || held.size() > 0 || held.setbacks().isEmpty()) {
            return Optional.empty();
        }
        List<HostName> able = seen.entrySet().stream()
                .filter(host -> host.getValue().isPassing())
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
        List<Fault> faults = able.stream().flatMap(host -> fault(host).stream()).toList();
        boolean alike = faults.size() == able.size()
                && faults.stream().map(Fault::kind).distinct().count() == 1;
        return alike && (able.size() > 1 || !seen.containsValue(Obstacle.OFFLINE))
                ? Optional.of(faults.get(0).words)
                : Optional.empty();
    }

    /** Faults of equal kinds are alike. */
    private record Fault(Object kind, String words) {}

    private Optional<Fault> fault(HostName host) {
        Event setback = held.setbacks().get(host);
        if (setback instanceof Event.HostRefused refused
                && refused.objection().cause() == Objection.Cause.NOT_REPEATABLE) {
            return Optional.of(
                    new Fault(
                            Objection.Cause.NOT_REPEATABLE,
                            "it gives other bits the second time, so no work could be replayed. Keep no state outside the weights and the optimizer, and take all randomness from the seed."));
        }
        if (setback instanceof Event.TaskLost lost && lost.place().equals(TaskPlace.CALIBRATION)) {
            TaskLoss loss = lost.loss();
            if (loss.claimsFault()
                    || (loss.cause() == TaskLoss.Cause.ERROR && conduct.of(host).lostInARow() >= ERRORS_IN_A_ROW)) {
                return Optional.of(new Fault(loss.claimsFault() ? loss.cause() : loss, Text.passage(loss.said())));
            }
        }
        return Optional.empty();
    }

    private void look(@Nullable Map<HostName, Obstacle> known) {
        seen = new TreeMap<>(Stubs.waiting("why the job waits", FIRST_PAUSE).lookAtHosts(needs, known));
        looks++;
    }
}

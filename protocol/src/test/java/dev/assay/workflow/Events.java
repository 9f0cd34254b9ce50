package dev.assay.workflow;

import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.Objection;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.verification.Offence;
import dev.assay.workflow.verification.Suspicion;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The facts in the notes of a status, for tests to assert on in place of their words. */
public record Events(List<JobStatus.Note> notes) {
    public static Events of(JobStatus status) {
        return new Events(status.notes());
    }

    public <T extends Event> List<T> all(Class<T> type) {
        return notes.stream()
                .map(JobStatus.Note::event)
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    /** Why tasks were lost, by any host. */
    public List<TaskLoss.Cause> losses() {
        return all(Event.TaskLost.class).stream()
                .map(lost -> lost.loss().cause())
                .toList();
    }

    /** How the host lost the first task that it lost. */
    public TaskLoss firstLossOf(String host) {
        return all(Event.TaskLost.class).stream()
                .filter(lost -> lost.host().value().equals(host))
                .findFirst()
                .orElseThrow(() -> new AssertionError(host + " lost no task: " + notes))
                .loss();
    }

    /** Why each host that got no work was first turned down. */
    public Map<String, Objection.Cause> refusals() {
        return all(Event.HostRefused.class).stream()
                .collect(Collectors.toMap(
                        refused -> refused.host().value(),
                        refused -> refused.objection().cause(),
                        (first, later) -> first));
    }

    /** Why results of the host were replayed in full. */
    public List<Suspicion> suspicionsOf(String host) {
        return all(Event.ReplayedInFull.class).stream()
                .filter(replayed -> replayed.host().value().equals(host))
                .map(Event.ReplayedInFull::suspicion)
                .toList();
    }

    public Offence offenceOf(String host) {
        return all(Event.Convicted.class).stream()
                .map(Event.Convicted::conviction)
                .filter(conviction -> conviction.host().value().equals(host))
                .findFirst()
                .orElseThrow(() -> new AssertionError(host + " was not convicted: " + notes))
                .offence();
    }
}

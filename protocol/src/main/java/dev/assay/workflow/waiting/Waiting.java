package dev.assay.workflow.waiting;

import dev.assay.workflow.event.Event;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.message.Words;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Why a job waits for hosts.
 *
 * @param needs how many it needs to go on
 * @param hosts those that could come soonest first
 * @param unlisted how many more are known
 */
public record Waiting(int needs, List<Reason> hosts, int unlisted) {
    private static final int MOST_LISTED = 50;

    /**
     * One host's part in it.
     *
     * @param setback how its last try in this job ended, if that is all that speaks against it
     * @param text the reason and the way out
     */
    public record Reason(
            HostName host,
            Obstacle obstacle,
            @Nullable Event setback,
            @Words String text) {}

    public static Waiting of(
            HostNeeds job,
            int needs,
            Map<HostName, Obstacle> obstacles,
            Set<HostName> held,
            Map<HostName, Event> setbacks) {
        List<Reason> reasons = obstacles.entrySet().stream()
                .sorted(Map.Entry.<HostName, Obstacle>comparingByValue()
                        .reversed()
                        .thenComparing(Map.Entry.comparingByKey()))
                .limit(MOST_LISTED)
                .map(host -> reason(job, host.getKey(), host.getValue(), held, setbacks))
                .toList();
        return new Waiting(needs, reasons, obstacles.size() - reasons.size());
    }

    private static Reason reason(
            HostNeeds job, HostName host, Obstacle obstacle, Set<HostName> held, Map<HostName, Event> setbacks) {
        if (held.contains(host) && obstacle.isPassing()) {
            return new Reason(host, Obstacle.NONE, null, host + " is held by this job");
        }
        Event setback = obstacle.isPassing() ? setbacks.get(host) : null;
        return new Reason(
                host, obstacle, setback, setback == null ? host + " " + words(job, host, obstacle) : setback.words());
    }

    private static String words(HostNeeds job, HostName host, Obstacle obstacle) {
        return switch (obstacle) {
            case NOT_JOINED -> "has not joined. 'assay invite " + host + "' lets it in, or take it out of hosts.only";
            case REVOKED -> "is revoked. 'assay invite " + host + "' lets it in again";
            case BANNED -> "is banned. 'assay unban " + host + "' lifts that";
            case NOT_NAMED -> "is not in the job's hosts.only";
            case OFFLINE -> "is offline. Start it with 'assay host', or a local one with 'assay up'";
            case EXECUTOR ->
                "does not allow the job's executor. Start it with --executors " + Text.harmless(job.executor());
            case DEVICE ->
                "computes on another device. Start it with --device " + job.device()
                        + ", or change the job's hosts.device";
            case MEMORY -> "has too little memory. Lower the job's hosts.memoryGiB, or add a larger host";
            case MODEL_SIZE -> "takes no model of " + job.modelBytes() + " bytes. Raise its --max-model-size";
            case PRICE -> "asks for more pay. Raise the job's pay.creditsPerTflop, or lower the host's --min-price";
            case SETTLEMENT ->
                "works only for tokens. Give the job pay.settlement: evm, or start the host without --tokens-only";
            case BLOCKED -> "waits for its --slot-lock. 'assay hosts' names the program that holds it";
            case BUSY -> "works for another job. 'assay hosts' names it";
            case UNKNOWN ->
                "is idle, and too old to say what it allows. Check its --executors, --device, --max-model-size and --min-price";
            case NONE -> "is free, and could serve the job";
        };
    }
}

package dev.assay.gateway;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;
import dev.assay.activities.registry.HostDirectory;
import dev.assay.workflow.host.Presence;
import dev.assay.workflow.message.HostName;
import io.temporal.api.common.v1.Payloads;
import io.temporal.api.workflowservice.v1.RecordActivityTaskHeartbeatResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Passes hosts' presence on to Temporal. A heartbeat is a write, and on Temporal Cloud a billed action, so one that
 * says nothing new goes on only as often as its timeout needs. The gateway itself notices a host that falls silent.
 */
final class PresenceRelay {
    private static final Duration SILENCE_UNTIL_OFFLINE = Duration.ofSeconds(12);
    private static final Duration SILENCE_IN_A_CALL = Duration.ofMinutes(1);
    // A record's news reaches its host with the answer to a heartbeat, once the server has written it.
    private static final Duration PROMPT_AFTER_NEWS = Duration.ofSeconds(25);
    private static final double SHARE_OF_THE_TIMEOUT = 0.4;

    private final TaskQueues queues;
    private final Ticker clock;
    private final Map<HostName, Beat> beats = new ConcurrentHashMap<>();
    private final Cache<HostName, Boolean> withNews;

    private record Beat(ByteString token, @Nullable Payloads details, long heardNanos, long passedOnNanos) {}

    PresenceRelay(TaskQueues queues, Ticker clock) {
        this.queues = queues;
        this.clock = clock;
        this.withNews = CacheBuilder.newBuilder()
                .ticker(clock)
                .expireAfterWrite(PROMPT_AFTER_NEWS)
                .build();
    }

    RecordActivityTaskHeartbeatResponse heartbeat(HostName host, TaskPermit permit, @Nullable Payloads details) {
        long now = clock.read();
        ByteString token = permit.temporalToken();
        Beat last = beats.get(host);
        if (last != null
                && last.token.equals(token)
                && Objects.equals(last.details, details)
                && withNews.getIfPresent(host) == null
                && now - last.passedOnNanos
                        < SHARE_OF_THE_TIMEOUT * (double) TimeUnit.MILLISECONDS.toNanos(permit.silenceMillis())) {
            beats.put(host, new Beat(token, details, now, last.passedOnNanos));
            return RecordActivityTaskHeartbeatResponse.getDefaultInstance();
        }
        RecordActivityTaskHeartbeatResponse answer = queues.heartbeat(host, token, details);
        if (!answer.getCancelRequested()) {
            beats.put(host, new Beat(token, details, now, now));
        }
        return answer;
    }

    void ended(HostName host, ByteString token) {
        beats.computeIfPresent(host, (name, last) -> last.token.equals(token) ? null : last);
    }

    void hasNews(HostName host) {
        withNews.put(host, true);
    }

    /** What a host that reports to this gateway says that it is doing. */
    Optional<Presence> of(HostName host) {
        return Optional.ofNullable(beats.get(host)).map(Beat::details).flatMap(HostDirectory::presence);
    }

    int hosts() {
        return beats.size();
    }

    /**
     * A live host always has a poll open, and its connection answers pings.
     *
     * @param listener hears of each, since its presence is sent to it again
     */
    void dropSilent(Set<HostName> calling, Consumer<HostName> listener) {
        long now = clock.read();
        beats.forEach((host, last) -> {
            if (now - last.heardNanos > (calling.contains(host) ? SILENCE_IN_A_CALL : SILENCE_UNTIL_OFFLINE).toNanos()
                    && beats.remove(host, last)) {
                queues.end(host, last.token, "Silent", "its heartbeats stopped");
                listener.accept(host);
            }
        });
    }
}

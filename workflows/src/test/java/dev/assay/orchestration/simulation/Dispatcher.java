package dev.assay.orchestration.simulation;

import com.google.common.base.Throwables;
import dev.assay.orchestration.payload.Converter;
import dev.assay.workflow.host.Leased;
import dev.assay.workflow.host.Offer;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Queues;
import io.temporal.api.failure.v1.Failure;
import io.temporal.internal.testservice.ActivityCall;
import io.temporal.internal.testservice.SteppedServer;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Takes the place of every activity worker: it hands the server's calls to the fakes, and their answers back. */
final class Dispatcher {
    private static final Duration HEARTBEAT = Duration.ofSeconds(1);

    private final SteppedServer server;
    private final List<Object> ownersSide;
    private final Collection<FakeHost> hosts;
    private final List<Call> calls = new ArrayList<>();

    Dispatcher(SteppedServer server, List<Object> ownersSide, Collection<FakeHost> hosts) {
        this.server = server;
        this.ownersSide = ownersSide;
        this.hosts = hosts;
    }

    /** Moves each call on as far as it can go at this moment, and returns whether any has ended. */
    boolean dispatch() {
        server.takeActivities().forEach(activity -> calls.add(new Call(activity)));
        return calls.removeIf(Call::proceed);
    }

    private final class Call {
        private final ActivityCall activity;
        private final Method method;
        private final Object[] arguments;
        private FakeHost host;
        private boolean started;
        private long due;
        private long nextHeartbeat;

        Call(ActivityCall activity) {
            this.activity = activity;
            this.method = Stream.concat(ownersSide.stream().map(Object::getClass), Stream.of(FakeHost.class))
                    .flatMap(fake -> Stream.of(fake.getInterfaces()))
                    .flatMap(activities -> Stream.of(activities.getMethods()))
                    .filter(candidate -> candidate.getName().equalsIgnoreCase(activity.type()))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("no fake serves " + activity.type()));
            this.arguments = Converter.JSON.fromPayloads(
                    Optional.of(activity.input()), method.getParameterTypes(), method.getGenericParameterTypes());
        }

        /** Returns whether the call is over. */
        boolean proceed() {
            return method.getDeclaringClass().isAssignableFrom(FakeHost.class)
                    ? onAHost((Leased) arguments[0])
                    : onTheOwnersSide();
        }

        private boolean onTheOwnersSide() {
            if (!started && !start()) {
                return true;
            }
            if (method.getName().equals("exportRun") && !server.isClosed(((JobKey) arguments[0]).id())) {
                return !keepAlive();
            }
            Object fake = ownersSide.stream()
                    .filter(method.getDeclaringClass()::isInstance)
                    .findFirst()
                    .orElseThrow();
            answer(() -> invoke(fake));
            return true;
        }

        private boolean onAHost(Leased task) {
            if (!started) {
                host = hosts.stream()
                        .filter(candidate -> picksUp(candidate, task))
                        .findFirst()
                        .orElse(null);
                if (host == null || !start()) {
                    return host != null;
                }
                Duration work = host.pickUp(task);
                due = server.now() + work.toMillis();
                if (!work.isZero()) {
                    server.wakeAfter(work);
                }
            }
            if (!host.online) {
                return true;
            }
            host.workAt(server.now());
            if (host.hasStopped(task)) {
                activity.fail(Converter.JSON.exceptionToFailure(new CancellationException("the job has stopped it")));
            } else if (server.now() < due || host.isHoldingBack(task)) {
                return !keepAlive();
            } else {
                answer(() -> host.answer(task, () -> invoke(host)));
            }
            return true;
        }

        private boolean picksUp(FakeHost candidate, Leased task) {
            return candidate.online
                    && (activity.queue().equals(candidate.name.queue())
                            || activity.queue().startsWith(Queues.OFFERS_PREFIX))
                    && (!(task instanceof Offer offer) || candidate.wouldTake(offer, server.now()));
        }

        private boolean start() {
            started = activity.start();
            return started;
        }

        private boolean keepAlive() {
            if (server.now() < nextHeartbeat) {
                return true;
            }
            nextHeartbeat = server.now() + HEARTBEAT.toMillis();
            server.wakeAfter(HEARTBEAT);
            return activity.heartbeat();
        }

        /** An answer that is a {@link Failure} is sent as that failure, just as it is. */
        private void answer(Supplier<Object> work) {
            Object answer;
            try {
                answer = work.get();
            } catch (RuntimeException e) {
                answer = Converter.JSON.exceptionToFailure(e);
            }
            if (answer instanceof Failure failure) {
                activity.fail(failure);
            } else {
                activity.complete(
                        Converter.JSON.toPayloads(new Object[] {answer}).orElseThrow());
            }
        }

        private Object invoke(Object fake) {
            try {
                return method.invoke(fake, arguments);
            } catch (InvocationTargetException e) {
                Throwables.throwIfUnchecked(e.getCause());
                throw new AssertionError(e);
            } catch (IllegalAccessException e) {
                throw new LinkageError(method.toString(), e);
            }
        }
    }
}

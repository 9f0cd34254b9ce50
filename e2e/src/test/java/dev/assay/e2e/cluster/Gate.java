package dev.assay.e2e.cluster;

import dev.assay.activities.Heartbeat;
import dev.assay.crypto.Identity;
import dev.assay.orchestration.activity.HostActivities;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.function.Predicate;

/** Holds a host's training tasks back, heartbeating, so that a test decides who is late and no clock does. */
final class Gate implements TestCluster.Tampering {
    private final Predicate<HostActivities.TrainTask> holds;
    private final CountDownLatch opened = new CountDownLatch(1);
    final CountDownLatch calledOff = new CountDownLatch(1);

    Gate(Predicate<HostActivities.TrainTask> holds) {
        this.holds = holds;
    }

    void open() {
        opened.countDown();
    }

    @Override
    public HostActivities around(HostActivities honest, Identity identity) {
        return new Forwarding(honest) {
            @Override
            public Trained train(TrainTask task) {
                if (holds.test(task)) {
                    Heartbeat.during(pulse -> {
                        try {
                            opened.await();
                            return true;
                        } catch (InterruptedException e) {
                            throw new CancellationException();
                        }
                    });
                }
                return super.train(task);
            }

            @Override
            public void callOff(CallOff task) {
                super.callOff(task);
                calledOff.countDown();
            }
        };
    }
}

package dev.assay.host;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Identity;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.host.GrantedTask;
import dev.assay.workflow.host.Leased;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptor;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import org.jspecify.annotations.Nullable;

/** Knows which task a thread is running, since the gateway moves a blob only for the sake of a task. */
final class CurrentTask extends WorkerInterceptorBase {
    private static final ThreadLocal<Proof> CURRENT = new ThreadLocal<>();
    private final Identity identity;
    private final JobLogs logs;

    /** What the gateway asks to see. */
    static final class Proof {
        final byte[] token;
        final @Nullable String grantKey;

        Proof(byte[] token, @Nullable String grantKey) {
            this.token = token;
            this.grantKey = grantKey;
        }
    }

    CurrentTask(Identity identity, JobLogs logs) {
        this.identity = identity;
        this.logs = logs;
    }

    Proof proof() {
        return requireNonNull(CURRENT.get(), "a blob was asked for outside any task's thread");
    }

    @Override
    public ActivityInboundCallsInterceptor interceptActivity(ActivityInboundCallsInterceptor next) {
        return new ActivityInboundCallsInterceptorBase(next) {
            private byte[] token = {};

            @Override
            public void init(ActivityExecutionContext context) {
                token = context.getTaskToken();
                super.init(context);
            }

            @Override
            public ActivityOutput execute(ActivityInput input) {
                Object task = input.getArguments()[0];
                if (task instanceof Leased leased) {
                    logs.vouch(leased.lease().job(), token);
                }
                CURRENT.set(new Proof(
                        token,
                        task instanceof GrantedTask reading
                                ? identity.unwrap(reading.grant().key(), Purpose.GRANT)
                                        .reveal()
                                : null));
                try {
                    return super.execute(input);
                } finally {
                    CURRENT.remove();
                }
            }
        };
    }
}

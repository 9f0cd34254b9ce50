package dev.assay.workflow.ledger;

import dev.assay.crypto.Statement;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** What became of an escrow. */
public record Settlement(long deposited, Map<HostName, Long> paid, long refunded) {
    public Settlement {
        paid = Collections.unmodifiableMap(new TreeMap<>(paid));
    }

    public static Settlement of(long deposited, Map<HostName, Long> paid) {
        return new Settlement(
                deposited,
                paid,
                deposited - paid.values().stream().mapToLong(Long::longValue).sum());
    }

    public Statement statement(JobKey job) {
        Statement statement = Statement.of("assay/settlement/1")
                .text(job.id())
                .text(job.run())
                .number(deposited)
                .number(paid.size());
        paid.forEach((host, credits) -> statement.text(host.value()).number(credits));
        return statement.number(refunded);
    }
}

package dev.assay.workflow.ledger;

import java.util.Collections;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import java.util.TreeMap;
import dev.assay.crypto.Statement;
import java.util.Map;

/** What became of an escrow. */
public record Settlement(long deposited, Map<HostName, Long> paid, long refunded) {
    public Settlement {
        paid = Collections.unmodifiableMap(new TreeMap<>(paid));
    }

    public static Settlement of(long deposited, Map<HostName, Long> paid) {
        return new Settlement(deposited, paid, deposited - paid.values().stream().mapToLong(Long::longValue).sum());
    }

    public Statement statement(JobKey job) {
        Statement statement = Statement.of("assay/settlement/1").text(job.id()).text(job.run()).number(deposited).number(paid.size());
        paid.forEach((host, credits) -> statement.text(host.value()).number(credits));
        return statement.number(refunded);
    }
}

package dev.assay.workflow.chain;

import dev.assay.workflow.message.HostName;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * All that a job wants the chain to hold. Each call to the chain gets the whole of it, so one call makes up for any
 * that was lost or undone.
 *
 * @param serial rises with every change
 * @param stake what a conviction burns
 */
public record Chequebook(ChainJob job, long serial, long deposited, long stake, Map<HostName, Line> hosts) {
    public Chequebook {
        hosts = Collections.unmodifiableMap(new TreeMap<>(hosts));
    }

    /**
     * One host's part.
     *
     * @param reserved in all, with what it has cashed
     * @param cheque the total of its latest
     */
    public record Line(Address address, long reserved, long cheque, boolean convicted) {}

    public static Chequebook empty(ChainJob job, long stake) {
        return new Chequebook(job, 0, 0, stake, Map.of());
    }

    /** The last of all, for a job that pays so much. No cheque falls, and nothing more is reserved than they need. */
    public Chequebook closed(Map<HostName, Long> paid) {
        Map<HostName, Line> last = new TreeMap<>(hosts);
        last.replaceAll((host, line) -> {
            long total = Math.max(line.cheque, Math.min(line.reserved, paid.getOrDefault(host, 0L)));
            return new Line(line.address, total, total, line.convicted);
        });
        return new Chequebook(job, Long.MAX_VALUE, deposited, stake, last);
    }

    /** The total of each host that has a cheque. */
    public Map<HostName, Long> cheques() {
        Map<HostName, Long> totals = new TreeMap<>();
        hosts.forEach((host, line) -> totals.put(host, line.cheque));
        totals.values().removeIf(total -> total == 0);
        return totals;
    }
}

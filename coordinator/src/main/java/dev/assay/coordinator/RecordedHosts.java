package dev.assay.coordinator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.gateway.Roster;
import dev.assay.registry.HostDirectory;
import dev.assay.store.Records;
import dev.assay.store.Vault;
import dev.assay.workflow.host.Announcement;
import dev.assay.workflow.host.Enrolment;
import dev.assay.workflow.host.HostFile;
import dev.assay.workflow.host.HostLog;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;

/** The hosts' records and logs, for the gateway. */
final class RecordedHosts implements Roster {
    private final HostDirectory hosts;
    private final Vault vault;

    RecordedHosts(HostDirectory hosts, Vault vault) {
        this.hosts = hosts;
        this.vault = vault;
    }

    @Override
    public HostFile file(HostName name) {
        return hosts.file(name);
    }

    @Override
    public void enrol(Enrolment enrolment) {
        hosts.enrol(enrolment);
    }

    @Override
    public void connected(HostName name) {
        hosts.connected(name);
    }

    @Override
    public void announced(HostName name, Announcement announcement) {
        hosts.announced(name, announcement);
    }

    @Override
    public void log(HostName name, JobKey job, byte[] text) {
        hosts.logged(
                name,
                new HostLog(
                        job,
                        new Records(vault).store(new String(text, UTF_8).replaceAll("[\\x00-\\x09\\x0b-\\x1f]", "?"))));
    }
}

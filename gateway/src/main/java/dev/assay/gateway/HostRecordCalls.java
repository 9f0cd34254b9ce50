package dev.assay.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.activities.registry.HostDirectory;
import dev.assay.crypto.CryptoException;
import dev.assay.crypto.PublicIdentity;
import dev.assay.gateway.wire.GatewayApi;
import dev.assay.gateway.wire.GatewayLimits;
import dev.assay.gateway.wire.Invitation;
import dev.assay.gateway.wire.Refusal;
import dev.assay.store.Vault;
import dev.assay.workflow.host.Announcement;
import dev.assay.workflow.host.Enrolment;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.host.HostLog;
import dev.assay.workflow.message.JobKey;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The calls that are written to a host's record: joining, greeting, announcing and logs. */
final class HostRecordCalls {
    private static final Logger LOG = LoggerFactory.getLogger(HostRecordCalls.class);

    private static final Duration LAST_LOG = Duration.ofMinutes(10);

    private final PublicIdentity owner;
    private final HostDirectory hosts;
    private final HostStandings standings;
    private final TaskTokens tokens;
    private final StoredBlobs blobs;
    private final Vault vault;
    private final PollRations polls;

    HostRecordCalls(
            PublicIdentity owner,
            HostDirectory hosts,
            HostStandings standings,
            TaskTokens tokens,
            StoredBlobs blobs,
            Vault vault,
            PollRations polls) {
        this.polls = polls;
        this.owner = owner;
        this.hosts = hosts;
        this.standings = standings;
        this.tokens = tokens;
        this.blobs = blobs;
        this.vault = vault;
    }

    GatewayApi.Done join(Caller host, GatewayApi.Join request) {
        Invitation.Terms terms = request.invitation().terms();
        try {
            request.invitation().verify(owner);
            request.keys()
                    .verify(
                            GatewayApi.Join.statement(terms.name(), request.keys(), host.certificate()),
                            request.proof());
        } catch (CryptoException e) {
            throw Refusal.INVITATION.because("the invitation is not this owner's, or has been altered.");
        }
        if (!terms.name().equals(host.name())) {
            throw Refusal.INVITATION.because("the invitation is for the name " + terms.name() + ".");
        }
        if (System.currentTimeMillis() > terms.expires()) {
            throw Refusal.INVITATION.because("the invitation expired at "
                    + Instant.ofEpochMilli(terms.expires()).truncatedTo(ChronoUnit.SECONDS)
                    + ". Ask the owner for a new one.");
        }
        var enrolment = new Enrolment(
                new HostIdentity(host.name(), request.keys()), host.certificate(), terms.trusted(), terms.issued());
        requireTaken(enrolment);
        hosts.enrol(enrolment);
        // Another host may have come with the same invitation in the meantime.
        requireTaken(enrolment);
        standings.forget(host.name());
        LOG.info("Host {} has joined", host.name());
        return new GatewayApi.Done();
    }

    GatewayApi.Welcome greet(Caller host, GatewayApi.Done request) {
        List<String> peers = blobs.peers();
        hosts.connected(host.name());
        polls.wake(host.name());
        return new GatewayApi.Welcome(peers, blobs.isDirect(), true, polls.isCrowded());
    }

    GatewayApi.Done announce(Caller host, Announcement announcement) {
        if (!hosts.file(host.name()).datasets().equals(announcement.datasets())) {
            host.quota().changeDatasets();
            hosts.announced(host.name(), announcement);
        }
        return new GatewayApi.Done();
    }

    GatewayApi.Done log(Caller host, byte[] text) {
        TaskPermit permit = tokens.unwrap(host, host.task());
        if (System.currentTimeMillis() > permit.deadlineEpochMillis() + LAST_LOG.toMillis()) {
            throw Calls.denied("the task ended too long ago");
        }
        JobKey job = permit.job();
        if (job == null || text.length > GatewayLimits.LOG_BYTES) {
            throw Calls.invalid("a log belongs to a job, and may have " + GatewayLimits.LOG_BYTES + " bytes");
        }
        host.quota().storeLog(text.length);
        String printable = new String(text, UTF_8).replaceAll("[\\x00-\\x09\\x0b-\\x1f]", "?");
        hosts.logged(host.name(), new HostLog(job, vault.storeRecord(printable)));
        return new GatewayApi.Done();
    }

    private void requireTaken(Enrolment enrolment) {
        hosts.file(enrolment.identity().name()).refusal(enrolment).ifPresent(why -> {
            throw Refusal.INVITATION.because(why + ".");
        });
    }
}

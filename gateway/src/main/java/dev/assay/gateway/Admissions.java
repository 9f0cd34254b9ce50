package dev.assay.gateway;

import dev.assay.crypto.CryptoException;
import dev.assay.crypto.PublicIdentity;
import dev.assay.gateway.wire.Invitation;
import dev.assay.gateway.wire.Limits;
import dev.assay.gateway.wire.Protocol;
import dev.assay.gateway.wire.Refusal;
import dev.assay.workflow.host.Announcement;
import dev.assay.workflow.host.Enrolment;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.message.JobKey;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The calls that are written to a host's record: joining, greeting, announcing and logs. */
final class Admissions {
    private static final Logger LOG = LoggerFactory.getLogger(Admissions.class);

    private static final Duration LAST_LOG = Duration.ofMinutes(10);

    private final PublicIdentity owner;
    private final Roster roster;
    private final Members members;
    private final TaskTokens tokens;
    private final Blobs blobs;
    private final Clock clock;

    Admissions(PublicIdentity owner, Roster roster, Members members, TaskTokens tokens, Blobs blobs, Clock clock) {
        this.owner = owner;
        this.roster = roster;
        this.members = members;
        this.tokens = tokens;
        this.blobs = blobs;
        this.clock = clock;
    }

    Protocol.Done join(Caller host, Protocol.Join request) {
        Invitation.Terms terms = request.invitation().terms();
        try {
            request.invitation().verify(owner);
            request.keys()
                    .verify(Protocol.Join.statement(terms.name(), request.keys(), host.certificate()), request.proof());
        } catch (CryptoException e) {
            throw Refusal.INVITATION.because("the invitation is not this owner's, or has been altered.");
        }
        if (!terms.name().equals(host.name())) {
            throw Refusal.INVITATION.because("the invitation is for the name " + terms.name() + ".");
        }
        if (clock.millis() > terms.expires()) {
            throw Refusal.INVITATION.because("the invitation expired at "
                    + Instant.ofEpochMilli(terms.expires()).truncatedTo(ChronoUnit.SECONDS)
                    + ". Ask the owner for a new one.");
        }
        var enrolment = new Enrolment(
                new HostIdentity(host.name(), request.keys()), host.certificate(), terms.trusted(), terms.issued());
        requireTaken(enrolment);
        roster.enrol(enrolment);
        // Another host may have come with the same invitation in the meantime.
        requireTaken(enrolment);
        members.forget(host.name());
        LOG.info("Host {} has joined", host.name());
        return new Protocol.Done();
    }

    Protocol.Welcome greet(Caller host, Protocol.Done request) {
        List<String> peers = blobs.peers();
        roster.connected(host.name());
        return new Protocol.Welcome(peers);
    }

    Protocol.Done announce(Caller host, Announcement announcement) {
        if (!roster.file(host.name()).datasets().equals(announcement.datasets())) {
            host.quota().changeDatasets();
            roster.announced(host.name(), announcement);
        }
        return new Protocol.Done();
    }

    Protocol.Done log(Caller host, byte[] text) {
        Ticket ticket = tokens.unwrap(host, host.task());
        if (clock.millis() > ticket.deadlineEpochMillis() + LAST_LOG.toMillis()) {
            throw Calls.denied("the task ended too long ago");
        }
        JobKey job = ticket.job();
        if (job == null || text.length > Limits.LOG_BYTES) {
            throw Calls.invalid("a log belongs to a job, and may have " + Limits.LOG_BYTES + " bytes");
        }
        host.quota().storeLog(text.length);
        roster.log(host.name(), job, text);
        return new Protocol.Done();
    }

    private void requireTaken(Enrolment enrolment) {
        roster.file(enrolment.identity().name()).refusal(enrolment).ifPresent(why -> {
            throw Refusal.INVITATION.because(why + ".");
        });
    }
}

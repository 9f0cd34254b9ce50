package dev.assay.owner;

import dev.assay.crypto.CryptoException;
import dev.assay.crypto.DataKey;
import dev.assay.orchestration.activity.OwnerActivities.Admission;
import dev.assay.orchestration.activity.OwnerActivities.SiteSearch;
import dev.assay.registry.HostDirectory;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import java.util.List;
import java.util.Optional;

/** Tells from the hosts' records which of them a job can use. */
final class Vetting {
    private final HostDirectory hosts;

    Vetting(HostDirectory hosts) {
        this.hosts = hosts;
    }

    List<HostName> onlineSites(SiteSearch search) {
        return hosts.holders(search.dataset()).stream()
                .filter(host -> search.only().isEmpty() || search.only().contains(host))
                .filter(host -> hosts.contact(host).online())
                .toList();
    }

    Admission admit(HostIdentity host) {
        Optional<HostStanding> standing =
                hosts.standing(host.name()).filter(known -> known.identity().equals(host));
        if (standing.isEmpty() || standing.get().revoked()) {
            return new Admission(false, false, "its keys are not the ones on record under its name");
        }
        try {
            host.keys().wrap(DataKey.generate(), Purpose.GRANT);
        } catch (CryptoException e) {
            return new Admission(true, false, "nothing can be encrypted to its key");
        }
        String ban = standing.get().ban();
        return new Admission(
                true, standing.get().enrolment().trusted(), ban == null ? null : "it is banned: " + Text.harmless(ban));
    }
}

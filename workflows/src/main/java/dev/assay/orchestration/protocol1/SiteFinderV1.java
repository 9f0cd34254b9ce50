package dev.assay.orchestration.protocol1;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.PublicIdentity;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.activity.OwnerActivities;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.flow.Parallel;
import dev.assay.orchestration.job.Listing;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Markdown;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.JobState;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Finds the hosts that hold a job's resident dataset, and has the owner plan the job from their surveys. */
final class SiteFinderV1 {
    private static final int MOST_TRIES = 5;
    private static final long LARGEST_SURVEY_BYTES = 16 << 20;

    private final JobKey key;
    private final JobSpec job;
    private final JournalV1 journal;
    private final OwnerActivities.SiteSearch search;
    private boolean waiting;

    SiteFinderV1(JobKey key, JobSpec job, JournalV1 journal) {
        this.key = key;
        this.job = job;
        this.journal = journal;
        this.search = new OwnerActivities.SiteSearch(
                requireNonNull(job.data().resident()),
                job.hosts().only(),
                Math.max(job.hosts().min(), job.sync().enough()));
        if (!search.only().isEmpty() && search.only().size() < search.fewest()) {
            throw new InvalidJobException(
                    "sync",
                    "needs " + search.fewest() + " sites, and hosts.only names "
                            + search.only().size() + ". Lower it.");
        }
    }

    boolean isWaiting() {
        return waiting;
    }

    /** Waits for the sites if they are too few, or else refuses the job. */
    Plan plan(boolean patient) {
        for (int tried = 1; ; tried++) {
            OwnerActivities.Sites sites = find(patient);
            SortedMap<HostName, OwnerActivities.SiteSurvey> surveys = new TreeMap<>();
            Parallel.forEach(
                    sites.hosts(),
                    site -> survey(site, sites.owner())
                            .ifPresent(survey -> surveys.put(site, new OwnerActivities.SiteSurvey(site, survey))));
            if (search.isMetBy(List.copyOf(surveys.keySet()))) {
                return Stubs.owner("pool the sites' surveys, and check the model")
                        .prepareSites(job, List.copyOf(surveys.values()));
            }
            if (tried == MOST_TRIES) {
                throw FailureType.JOB_FAULT.failure(
                        "too few sites describe their rows. 'assay logs " + Text.harmless(key.id()) + "' may say why.");
            }
            // A host that has just died counts as online for a moment more.
            Workflow.sleep(Duration.ofSeconds(tried));
        }
    }

    private OwnerActivities.Sites find(boolean patient) {
        OwnerActivities owner = Stubs.owner("the sites of " + Markdown.code(search.dataset()));
        OwnerActivities.Sites found = owner.findSites(search);
        if (search.isMetBy(found.hosts())) {
            return found;
        }
        List<String> missing = search.only().stream()
                .filter(host -> !found.hosts().contains(host))
                .map(HostName::value)
                .toList();
        String lack = Text.harmless(
                (missing.isEmpty() ? (search.fewest() - found.hosts().size()) + " more" : String.join(", ", missing))
                        + " to come online with --dataset " + search.dataset()
                        + "=PATH. 'assay data list' shows who holds what");
        if (!patient) {
            throw new InvalidJobException("data.resident", "has too few sites. Wait for " + lack + ".");
        }
        journal.note("sites: waiting for " + lack);
        waiting = true;
        Listing.show(JobState.AWAITING_HOSTS);
        OwnerActivities.Sites enough = owner.awaitSites(search);
        waiting = false;
        return enough;
    }

    private Optional<Sealed> survey(HostName site, PublicIdentity owner) {
        var task = new HostActivities.SurveyTask(new Lease(key, 0, 0), job.data(), LARGEST_SURVEY_BYTES, owner);
        Duration deadline = Duration.ofMillis(
                Math.min(job.timeouts().trainMillis(), Math.max(job.timeouts().siteMillis(), 120_000)));
        ReplyV1<Sealed> reply = new HostCallsV1(job.timeouts())
                .call(site, "survey", deadline, stub -> stub.survey(task).survey());
        if (reply instanceof ReplyV1.Answer<Sealed> answer) {
            return Optional.of(answer.value()).filter(survey -> survey.blob().size() <= LARGEST_SURVEY_BYTES);
        }
        ReplyV1.Loss<?> loss = (ReplyV1.Loss<?>) reply;
        if (loss.claimsFault()) {
            throw new InvalidJobException(
                    "data.resident",
                    site + " cannot read its rows as the job asks: " + Text.harmless(loss.reason())
                            + " Mend that, or leave the host out with hosts.only.");
        }
        journal.note(site + " did not describe its rows: " + Text.harmless(loss.reason()));
        return Optional.empty();
    }
}

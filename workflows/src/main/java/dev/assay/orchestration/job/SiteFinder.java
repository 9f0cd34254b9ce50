package dev.assay.orchestration.job;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.PublicIdentity;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.activity.OwnerActivities;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.flow.Parallel;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.orchestration.pool.HostCalls;
import dev.assay.orchestration.pool.Reply;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Markdown;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.Journal;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the hosts that hold a job's resident dataset, and has the owner plan the job from their surveys. */
final class SiteFinder {
    private static final int MOST_TRIES = 5;
    private static final long LARGEST_SURVEY_BYTES = 16 << 20;

    private final JobKey key;
    private final JobSpec job;
    private final Journal journal;
    private final OwnerActivities.SiteSearch search;

    SiteFinder(JobKey key, JobSpec job, Journal journal) {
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

    /** If the sites are too few, it waits and tells {@code waiting} so. Without that it refuses the job. */
    Plan plan(@Nullable Consumer<Boolean> waiting) {
        for (int tried = 1; ; tried++) {
            OwnerActivities.Sites sites = find(waiting);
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

    private OwnerActivities.Sites find(@Nullable Consumer<Boolean> waiting) {
        OwnerActivities owner = Stubs.owner("the sites of " + Markdown.code(search.dataset()));
        OwnerActivities.Sites found = owner.findSites(search);
        if (search.isMetBy(found.hosts())) {
            return found;
        }
        List<HostName> missing = search.only().stream()
                .filter(host -> !found.hosts().contains(host))
                .toList();
        var wait = new Event.AwaitingSites(
                search.dataset(), missing, search.fewest() - found.hosts().size());
        if (waiting == null) {
            throw new InvalidJobException("data.resident", "has too few sites. Wait for " + wait.lack() + ".");
        }
        journal.note(wait);
        waiting.accept(true);
        Listing.show(JobState.AWAITING_HOSTS);
        OwnerActivities.Sites enough = owner.awaitSites(search);
        waiting.accept(false);
        return enough;
    }

    private Optional<Sealed> survey(HostName site, PublicIdentity owner) {
        var task = new HostActivities.SurveyTask(new Lease(key, 0, 0), job.data(), LARGEST_SURVEY_BYTES, owner);
        Duration deadline = Duration.ofMillis(
                Math.min(job.timeouts().trainMillis(), Math.max(job.timeouts().siteMillis(), 120_000)));
        Reply<Sealed> reply = new HostCalls(job.timeouts())
                .call(site, "survey", deadline, stub -> stub.survey(task).survey());
        if (reply instanceof Reply.Answer<Sealed> answer) {
            return Optional.of(answer.value()).filter(survey -> survey.blob().size() <= LARGEST_SURVEY_BYTES);
        }
        TaskLoss loss = ((Reply.Lost<?>) reply).loss().brief();
        if (loss.claimsFault()) {
            throw new InvalidJobException(
                    "data.resident",
                    site + " cannot read its rows as the job asks: " + loss.words()
                            + " Mend that, or leave the host out with hosts.only.");
        }
        journal.note(new Event.NoSurvey(site, loss));
        return Optional.empty();
    }
}

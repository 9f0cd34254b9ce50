package dev.assay.activities.registry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.crypto.CryptoException;
import dev.assay.dataset.Manifest;
import dev.assay.orchestration.host.HostRecord;
import dev.assay.orchestration.inference.InferenceJob;
import dev.assay.store.BadBlobException;
import dev.assay.store.Vault;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Json;
import io.temporal.api.history.v1.History;
import io.temporal.api.workflow.v1.WorkflowExecutionInfo;
import io.temporal.client.WorkflowClient;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One search of the histories for blobs that nothing needs any more. It frees nothing itself. */
public final class GarbageSearch {
    private final Vault vault;
    private final JobDirectory jobs;
    private final RequestDirectory requests;
    private final WorkflowRuns runs;

    /** The ids that a workflow which has not ended names. */
    private final Set<String> inUse = new HashSet<>();

    private final Map<String, BlobRef> found = new LinkedHashMap<>();
    private final Set<String> done;
    private final Map<String, List<Sealed>> inputs;
    private int datasetsKept;

    /**
     * What earlier searches learned. It only saves time.
     *
     * @param done the ids of runs and of manifests that have nothing left to free
     * @param inputs by the run of each ended job, what its input names
     */
    public record Memory(int version, Set<String> done, Map<String, List<Sealed>> inputs) {
        public static final Memory EMPTY = new Memory(1, Set.of(), Map.of());
    }

    /** Says whether packed data is meant for a job that has yet to start. */
    public interface Awaited {
        /** The times are when each ended job on that data started. */
        boolean test(BlobRef manifest, List<Long> startsEpochMillis);
    }

    /**
     * The result of a search.
     *
     * @param datasetsKept those of ended jobs that another job uses or awaits
     * @param memory good for the next search once the blobs have been freed
     */
    public record Found(List<BlobRef> blobs, int datasetsKept, Memory memory) {}

    private GarbageSearch(WorkflowClient client, Vault vault, Memory memory) {
        this.vault = vault;
        this.jobs = new JobDirectory(client, vault);
        this.requests = new RequestDirectory(client, vault);
        this.runs = new WorkflowRuns(client);
        this.done = new TreeSet<>(memory.done);
        this.inputs = new TreeMap<>(memory.inputs);
    }

    public static Found find(WorkflowClient client, Vault vault, Memory memory, Awaited awaited) {
        return new GarbageSearch(client, vault, memory).search(awaited);
    }

    private Found search(Awaited awaited) {
        // The index lacks a job that has only just started, and this list one that is closed but not yet archived.
        List<WorkflowExecutionInfo> open = runs.open(null);
        List<JobEntry> all = jobs.all();
        Stream.concat(
                        open.stream()
                                .filter(run -> !isHostRecord(run))
                                .map(run -> run.getExecution().getWorkflowId()),
                        all.stream()
                                .filter(job -> job.ending() == null)
                                .map(job -> job.job().id()))
                .distinct()
                .forEach(id -> runs.history(id, null)
                        .ifPresent(run -> BlobReferences.ids(run).forEach(inUse::add)));

        List<JobEntry> ended = all.stream().filter(job -> job.ending() != null).toList();
        ended.stream().filter(job -> !done.contains(job.job().run())).forEach(this::searchJob);
        searchData(ended, awaited);
        requests.all().stream()
                .filter(request ->
                        request.ending() != null && !done.contains(request.job().run()))
                .forEach(this::searchArchivedRequest);
        // One of protocol 1 may have no archive.
        forEachNew(runs.closed(InferenceJob.TYPE), this::searchRequest);
        forEachNew(
                runs.closed(HostRecord.TYPE),
                run -> take(OldLogs.in(run).stream().filter(vault::has)));
        open.stream()
                .filter(GarbageSearch::isHostRecord)
                .flatMap(run -> history(run).stream())
                .forEach(run -> take(OldLogs.in(run).stream().filter(vault::has)));
        return new Found(List.copyOf(found.values()), datasetsKept, new Memory(Memory.EMPTY.version, done, inputs));
    }

    private void searchJob(JobEntry job) {
        ArchivedJob archive = jobs.awaitArchive(job);
        JobBlobs made = new JobBlobs(vault);
        for (Sealed sealed : archive.histories()) {
            List<History> run = jobs.withGroups(sealed);
            if (sealed.equals(archive.histories().get(0))) {
                inputs.put(job.job().run(), BlobReferences.in(run.get(0).getEvents(0)));
            }
            run.forEach(made::add);
        }
        JsonNode result = Json.MAPPER.valueToTree(archive);
        if (takeAllBut(BlobReferences.in(result), made)) {
            done.add(job.job().run());
        }
    }

    private void searchArchivedRequest(JobEntry request) {
        Sealed history = requests.archive(request).history();
        if (history == null || searchRequest(jobs.history(history))) {
            done.add(request.job().run());
        }
    }

    private boolean searchRequest(History run) {
        JobBlobs made = new JobBlobs(vault);
        made.add(run);
        return takeAllBut(BlobReferences.in(WorkflowRuns.last(run)).stream(), made);
    }

    private void searchData(List<JobEntry> ended, Awaited awaited) {
        Map<Sealed, List<Long>> starts = new LinkedHashMap<>();
        for (JobEntry job : ended) {
            for (Sealed input : inputs.getOrDefault(job.job().run(), List.of())) {
                starts.computeIfAbsent(input, first -> new ArrayList<>()).add(job.startedEpochMillis());
            }
        }
        starts.forEach((input, times) -> {
            String id = input.blob().id();
            List<BlobRef> chunks = done.contains(id) ? List.of() : chunks(input);
            if (!chunks.isEmpty() && (inUse.contains(id) || awaited.test(input.blob(), times))) {
                datasetsKept++;
            } else if (take(chunks.stream().filter(vault::has))) {
                done.add(id);
            }
        });
    }

    /** None unless this is a manifest. An input may also name weights, or be made up. */
    private List<BlobRef> chunks(Sealed input) {
        try {
            return Manifest.open(vault, input)
                    .entries()
                    .map(entry -> entry.chunk().blob())
                    .toList();
        } catch (BadBlobException | CryptoException e) {
            return List.of();
        }
    }

    private void forEachNew(List<WorkflowExecutionInfo> closed, Predicate<History> search) {
        for (WorkflowExecutionInfo run : closed) {
            String id = run.getExecution().getRunId();
            if (!done.contains(id) && history(run).filter(search).isPresent()) {
                done.add(id);
            }
        }
    }

    private boolean takeAllBut(Stream<Sealed> delivered, JobBlobs made) {
        Set<String> kept = delivered.map(named -> named.blob().id()).collect(Collectors.toSet());
        return take(made.stored().filter(blob -> !kept.contains(blob.id())));
    }

    /** Takes those that are not in use, and says whether that was all of them. */
    private boolean take(Stream<BlobRef> candidates) {
        boolean all = true;
        for (BlobRef blob : candidates.toList()) {
            if (inUse.contains(blob.id())) {
                all = false;
            } else {
                found.put(blob.id(), blob);
            }
        }
        return all;
    }

    private Optional<History> history(WorkflowExecutionInfo run) {
        return runs.history(
                run.getExecution().getWorkflowId(), run.getExecution().getRunId());
    }

    private static boolean isHostRecord(WorkflowExecutionInfo run) {
        return run.getType().getName().equals(HostRecord.TYPE);
    }
}

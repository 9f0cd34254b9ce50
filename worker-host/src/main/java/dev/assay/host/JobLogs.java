package dev.assay.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.gateway.wire.GatewayLimits;
import dev.assay.gateway.wire.GatewayLink;
import dev.assay.workflow.message.JobKey;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A log for each job, which goes to the owner now and then, and when the job lets go of the host. */
final class JobLogs {
    private static final int JOBS_KEPT = 20;
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

    private final Path folder;
    private final GatewayLink link;
    private final Cache<JobKey, Sending> jobs =
            CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(JOBS_KEPT).build();

    /** Where one job's log stands with the owner. */
    private static final class Sending {
        volatile byte[] token = {};
        volatile boolean behind;
        boolean failed;
        Duration pause = FIRST_PAUSE;
        long sentNanos = System.nanoTime();
    }

    JobLogs(Path folder, GatewayLink link) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.link = link;
    }

    /** The gateway takes a job's log only with the token of one of its tasks. */
    void vouch(JobKey job, byte[] token) {
        sending(job).token = token;
    }

    /** It logs nothing itself, being called by the log. */
    synchronized void append(JobKey job, String line) {
        Path file = file(job);
        try {
            if (!Files.exists(file)) {
                dropOldFiles();
            } else if (Files.size(file) > 2 * GatewayLimits.LOG_BYTES) {
                Files.write(file, end(job));
            }
            Files.write(
                    file,
                    (Ascii.truncate(line, 4_000, "...") + "\n").getBytes(UTF_8),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
            sending(job).behind = true;
        } catch (IOException fullDisk) {
            // The line is still on standard error.
        }
    }

    /** Sends what is due. A log waits only while its job is under way, or after a failure. For one thread at a time. */
    void send(Optional<JobKey> underWay, Duration limit) {
        jobs.asMap().forEach((job, sending) -> {
            boolean waits = (sending.failed || underWay.equals(Optional.of(job)))
                    && System.nanoTime() - sending.sentNanos < sending.pause.toNanos();
            if (sending.behind && !waits) {
                sending.behind = false;
                sending.sentNanos = System.nanoTime();
                sending.pause = Collections.min(List.of(sending.pause.multipliedBy(2), LONGEST_PAUSE));
                try {
                    link.log(sending.token, end(job), limit);
                    sending.failed = false;
                } catch (StatusRuntimeException e) {
                    sending.failed = true;
                    sending.behind = e.getStatus().getCode() != Status.Code.PERMISSION_DENIED;
                } catch (IOException e) {
                    // Somebody has removed it.
                }
            }
        });
    }

    /** The last whole lines that fit the gateway's limit. */
    private synchronized byte[] end(JobKey job) throws IOException {
        byte[] all = Files.readAllBytes(file(job));
        if (all.length <= GatewayLimits.LOG_BYTES) {
            return all;
        }
        String cut = "(earlier lines were dropped)\n";
        String last = new String(
                all,
                all.length - GatewayLimits.LOG_BYTES + cut.length(),
                GatewayLimits.LOG_BYTES - cut.length(),
                UTF_8);
        return (cut + last.substring(last.indexOf('\n') + 1)).getBytes(UTF_8);
    }

    private void dropOldFiles() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            for (File old : files.map(Path::toFile)
                    .sorted(Comparator.comparingLong(File::lastModified).reversed())
                    .skip(JOBS_KEPT - 1)
                    .toList()) {
                Files.deleteIfExists(old.toPath());
            }
        }
    }

    private Sending sending(JobKey job) {
        return jobs.asMap().computeIfAbsent(job, key -> new Sending());
    }

    private Path file(JobKey job) {
        return folder.resolve(job.run() + ".log");
    }
}

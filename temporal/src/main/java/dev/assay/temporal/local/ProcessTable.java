package dev.assay.temporal.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/** Tells when a running process started, in a form that every JVM on the machine agrees on. */
final class ProcessTable {
    private static final Path PROC = Path.of("/proc");
    private static final boolean HAS_PROC = Files.exists(PROC.resolve("self/stat"));

    // Positions in /proc/PID/stat, counted from the field after the command's name.
    private static final int STATE = 0;
    private static final int THREADS = 17;
    private static final int START_TICKS = 19;

    private ProcessTable() {}

    /** Empty if the process has ended, whether or not its parent has noticed. */
    static Optional<Long> started(long pid) {
        // On Linux the JDK adds the time of boot, which moves whenever the clock is set, and counts a zombie as alive.
        return HAS_PROC
                ? fromProc(pid)
                : ProcessHandle.of(pid)
                        .flatMap(process -> process.info().startInstant())
                        .map(Instant::toEpochMilli);
    }

    private static Optional<Long> fromProc(long pid) {
        String line;
        try {
            line = Files.readString(PROC.resolve(pid + "/stat"), ISO_8859_1);
        } catch (IOException gone) {
            return Optional.empty();
        }
        // The name may hold spaces and brackets.
        String[] fields = line.substring(line.lastIndexOf(')') + 1).strip().split(" ", -1);
        if (fields.length <= START_TICKS) {
            return Optional.empty();
        }
        // The first thread can be a zombie while others still hold the ports and file locks.
        boolean ended = "ZX".contains(fields[STATE]) && Long.parseLong(fields[THREADS]) <= 1;
        return ended ? Optional.empty() : Optional.of(bootMark() + Long.parseLong(fields[START_TICKS]));
    }

    /** Ticks count from boot, so the bits above them tell boots apart. The sum stays exact as a JSON number. */
    private static long bootMark() {
        try {
            int boot =
                    Files.readString(PROC.resolve("sys/kernel/random/boot_id")).hashCode();
            return (boot & 0xFFFFL) << 36;
        } catch (IOException hidden) {
            return 0;
        }
    }
}

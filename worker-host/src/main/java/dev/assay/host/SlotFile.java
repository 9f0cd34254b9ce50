package dev.assay.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.jna.LastErrorException;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import dev.assay.activities.host.DeviceLock;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A device lock that other programs take with {@code flock}. Java's own locks are of another kind, which those do not
 * see. The system frees it when its holder dies. The file is never removed or replaced: that would part its users.
 */
final class SlotFile implements DeviceLock {
    private static final int READ_ONLY = 0;
    private static final int EXCLUSIVE = 2;
    private static final int WITHOUT_WAITING = 4;
    private static final int WOULD_BLOCK = Platform.isMac() ? 35 : 11;
    private static final int NOT_HELD = -1;
    // Another host that is only looking holds the lock for microseconds, and must not count as its holder.
    private static final int TRIES = 4;
    private static final String NOTE = "assay host ";

    private final Libc libc = Native.load(Platform.C_LIBRARY_NAME, Libc.class);
    private final Path file;
    private final String note;
    private int held = NOT_HELD;

    interface Libc extends Library {
        int open(String path, int flags) throws LastErrorException;

        int flock(int descriptor, int operation) throws LastErrorException;

        int close(int descriptor);
    }

    SlotFile(Path file, HostName host) throws IOException {
        this.file = file.toAbsolutePath();
        this.note = NOTE + host + " (pid " + ProcessHandle.current().pid() + ")";
        requireFolder(file);
        close(lock());
    }

    static void requireFolder(Path file) throws IOException {
        Path folder = file.toAbsolutePath().getParent();
        if (folder == null || Files.isDirectory(file)) {
            throw new IOException(
                    "the slot lock " + Text.harmless(file.toString()) + " is a folder. Name a file in it.");
        }
        if (!Files.isDirectory(folder)) {
            throw new IOException("the slot lock's directory " + Text.harmless(folder.toString())
                    + " does not exist. Make it, or name another file with --slot-lock or TRAINING_SLOT_LOCK.");
        }
    }

    @Override
    public boolean tryAcquire() {
        if (held == NOT_HELD) {
            try {
                held = lock();
                if (held != NOT_HELD) {
                    leaveNote(note + "\n");
                }
            } catch (IOException e) {
                return false;
            }
        }
        return held != NOT_HELD;
    }

    @Override
    public void release() {
        if (held != NOT_HELD) {
            leaveNote("");
            close(held);
            held = NOT_HELD;
        }
    }

    @Override
    public Optional<String> otherHolder() {
        if (held != NOT_HELD) {
            return Optional.empty();
        }
        try {
            int probe = lock();
            close(probe);
            return probe == NOT_HELD ? Optional.of(holder()) : Optional.empty();
        } catch (IOException e) {
            return Optional.of("nobody that this host can tell: " + e.getMessage());
        }
    }

    /** Opens the file afresh each time, so that this host follows the others if somebody does replace it. */
    private int lock() throws IOException {
        int descriptor = NOT_HELD;
        try {
            create();
            descriptor = libc.open(file.toString(), READ_ONLY);
            for (int tried = 0; tried < TRIES; tried++) {
                if (flock(descriptor)) {
                    return descriptor;
                }
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(2));
            }
            close(descriptor);
            return NOT_HELD;
        } catch (LastErrorException | IOException e) {
            close(descriptor);
            throw new IOException(
                    "the slot lock " + Text.harmless(file.toString())
                            + " cannot be opened and locked. Check its permissions.",
                    e);
        }
    }

    private void create() throws IOException {
        try {
            if (!Files.exists(file)) {
                Files.createFile(file);
            }
        } catch (FileAlreadyExistsException e) {
            // Another of its users was first.
        }
    }

    private boolean flock(int descriptor) {
        try {
            return libc.flock(descriptor, EXCLUSIVE | WITHOUT_WAITING) == 0;
        } catch (LastErrorException e) {
            if (e.getErrorCode() != WOULD_BLOCK) {
                throw e;
            }
            return false;
        }
    }

    private void close(int descriptor) {
        if (descriptor != NOT_HELD) {
            libc.close(descriptor);
        }
    }

    /** Another program's content is left as it is. */
    private void leaveNote(String text) {
        String found = firstLine();
        try {
            if (Files.size(file) == 0 || found.startsWith(NOTE)) {
                Files.writeString(file, text, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING);
            }
        } catch (IOException readOnly) {
            // The lock holds without a note.
        }
    }

    private String firstLine() {
        try (InputStream content = Files.newInputStream(file)) {
            return new String(content.readNBytes(200), UTF_8)
                    .lines()
                    .findFirst()
                    .orElse("");
        } catch (IOException e) {
            return "";
        }
    }

    /** By its program's name alone: the owner gets to see this, and a command line can hold secrets. */
    private String holder() {
        String noted = firstLine();
        Optional<Long> pid = holdingProcess();
        if (noted.startsWith(NOTE)
                && pid.map(found -> noted.endsWith("(pid " + found + ")")).orElse(true)) {
            return Text.harmless(noted);
        }
        return pid.map(found -> ProcessHandle.of(found)
                                .flatMap(process -> process.info().command())
                                .map(program -> Text.harmless(new File(program).getName()))
                                .orElse("a process")
                        + " (pid " + found + ")")
                .orElse("another process");
    }

    /** Linux lists each lock as {@code 1: FLOCK ADVISORY WRITE pid major:minor:inode 0 EOF}. */
    private Optional<Long> holdingProcess() {
        try (Stream<String> locks = Files.lines(Path.of("/proc/locks"))) {
            Pattern ours = Pattern.compile(
                    "\\d+: FLOCK +\\w+ +\\w+ +([1-9]\\d*) \\w+:\\w+:" + Files.getAttribute(file, "unix:ino") + " .*");
            return locks.map(ours::matcher)
                    .filter(Matcher::matches)
                    .map(line -> Long.valueOf(line.group(1)))
                    .findFirst();
        } catch (IOException | UncheckedIOException | UnsupportedOperationException e) {
            return Optional.empty();
        }
    }
}

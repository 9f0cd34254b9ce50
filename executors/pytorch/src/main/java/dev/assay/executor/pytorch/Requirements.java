package dev.assay.executor.pytorch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.executor.InvalidModelException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A project's pinned packages. Nothing in the file can name an index, an address or a path. */
record Requirements(List<Pin> pins) {
    static final String ROLE = "requirements";
    static final String FILE = "requirements.txt";

    private static final String PLACE = "model.requirements";
    private static final Pattern PIN = Pattern.compile(
            "(?<name>[A-Za-z0-9][\\w.-]*)(\\[[\\w, .-]*])? *== *(?<version>\\d[\\w.+!-]*)(?<marker> *;[\\w .'\"()<>=!~]+?)?( +--hash=sha256:\\p{XDigit}{64})*");

    /**
     * One package.
     *
     * @param conditional whether a marker leaves it to the installer to say if this machine needs it
     */
    record Pin(String name, String version, boolean conditional, String line) {}

    static Requirements read(Path file) {
        String text;
        try {
            byte[] bytes = Files.readAllBytes(file);
            // PowerShell's 'pip freeze >' writes UTF-16.
            text = new String(bytes, bytes.length > 0 && bytes[0] == (byte) 0xff ? StandardCharsets.UTF_16 : UTF_8);
        } catch (IOException e) {
            throw new InvalidModelException(
                    PLACE, "Cannot read " + file + ". The path counts from the job file's folder.");
        }
        return new Requirements(text.replace("\ufeff", "")
                .replaceAll("\\\\\\R", " ")
                .lines()
                .map(line ->
                        line.replaceFirst("(^|\\s)#.*", "").replace('\t', ' ').strip())
                .filter(line -> !line.isEmpty())
                .map(Requirements::pin)
                .toList());
    }

    /** Those that the interpreter has not in that version. A build's own suffix, such as +cpu, does not count. */
    List<Pin> missingFrom(Interpreter python) {
        return pins.stream()
                .filter(pin -> {
                    String installed = python.packages().getOrDefault(pin.name, "");
                    return !installed.equals(pin.version) && !installed.startsWith(pin.version + "+");
                })
                .toList();
    }

    private static Pin pin(String line) {
        Matcher parts = PIN.matcher(line);
        if (!parts.matches()) {
            throw new InvalidModelException(
                    PLACE,
                    "'" + line + "' is no pinned package. Write each line as name==version, as 'pip freeze' does.");
        }
        String name = parts.group("name").replaceAll("[-_.]+", "-").toLowerCase(Locale.ROOT);
        return new Pin(name, parts.group("version"), parts.group("marker") != null, line);
    }
}

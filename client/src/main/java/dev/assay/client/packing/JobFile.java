package dev.assay.client.packing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.assay.audit.text.FileErrors;
import dev.assay.client.console.ClientException;
import dev.assay.client.home.EngineSetup;
import dev.assay.dataset.reading.DataSources;
import dev.assay.executor.Executor;
import dev.assay.executor.FileExecutor;
import dev.assay.executor.InvalidModelException;
import dev.assay.executor.Numerics;
import dev.assay.executor.Optimizer;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.spec.JobSettings;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.KeyOverride;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** A job file, read and valid. It can say on which line a mistake stands. */
public final class JobFile {
    private static final int LARGEST_BYTES = 256 << 10;
    private static final Pattern LOOKS_LIKE_JSON = Pattern.compile("\\s*\\{\\s*\"");

    private final Path path;
    private final List<KeyOverride> overrides;
    private final String text;
    private final ObjectMapper mapper;
    private final JsonNode tree;
    private final JobSpec spec;
    private final boolean hadOptimizer;

    public JobFile(Path path) {
        this(path, List.of());
    }

    /** With values in place of the file's own. */
    public JobFile(Path path, List<KeyOverride> overrides) {
        this.path = path;
        this.overrides = overrides;
        this.text = read(path);
        // YAML would read most JSON too, but not JSON that is indented with tabs.
        this.mapper = (LOOKS_LIKE_JSON.matcher(text).lookingAt()
                                && !path.toString().matches(".*\\.ya?ml")
                        ? JsonMapper.builder()
                        : YAMLMapper.builder())
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .build();
        this.tree = parse();
        if (tree instanceof ObjectNode job && !job.hasNonNull("name")) {
            job.put("name", Text.harmless(String.valueOf(path.getFileName()).replaceFirst("(?<=.)\\.[^.]*$", "")));
        }
        this.hadOptimizer = tree.at("/training/optimizer").isObject();
        JobSpec written = located(() -> {
            if (tree instanceof ObjectNode job) {
                overrides.forEach(override -> override.applyTo(job));
            }
            return JobParser.parse(tree);
        });
        this.spec = located(() -> withFilesInlined(written));
    }

    public JobSpec spec() {
        return spec;
    }

    /** Whether an override has made the optimizer's section, and so turned off the momentum of a job that has none. */
    boolean losesMomentum() {
        JsonNode optimizer = tree.at("/training/optimizer");
        return !hadOptimizer
                && optimizer.isObject()
                && !optimizer.has("momentum")
                && spec.training().optimizer().type() == Optimizer.Type.SGD;
    }

    /** Where {@code data.path} points, as seen from the file. */
    public Path dataPath() {
        return dataPath("data.path", spec.data().path());
    }

    /** The owner's own splits, beside these rows. */
    DataSources sources(Path rows) {
        String validation = spec.data().validation();
        String test = spec.data().test();
        return new DataSources(
                rows,
                validation == null ? null : splitPath("data.validation", validation),
                test == null ? null : splitPath("data.test", test),
                null);
    }

    private Path splitPath(String key, String named) {
        Path split = dataPath(key, named);
        return located(() -> {
            if (!Files.exists(split)) {
                throw new InvalidJobException(
                        key, "there is no file or folder " + Text.harmless(split.toString()) + ".");
            }
            return split;
        });
    }

    private Path dataPath(String key, String named) {
        return located(() -> {
            if (named.isEmpty() || named.indexOf('\0') >= 0) {
                throw new InvalidJobException(key, "names no file. Name the data's file or folder.");
            }
            return resolve(named);
        });
    }

    /** Where a path that the file names points. */
    public Path resolve(String named) {
        return path.resolveSibling(named);
    }

    /** The workflow's input: the file as it was written, with the model's own files and the packed data. */
    public JsonNode input(@Nullable Sealed packed) {
        ObjectNode input = tree.deepCopy();
        if (packed != null) {
            input.withObjectProperty("data").set("packed", Json.MAPPER.valueToTree(packed));
        }
        return input;
    }

    /** Something that may refuse the job. */
    public interface Check<T, E extends Exception> {
        T run() throws E;
    }

    /** Runs a check, and adds the file and the line to what it refuses. */
    public <T, E extends Exception> T located(Check<T, E> check) throws E {
        try {
            return check.run();
        } catch (InvalidJobException e) {
            String source = overrides.stream()
                    .filter(override -> override.concerns(e.place()))
                    .findFirst()
                    .map(override ->
                            " with --set " + Text.harmless(override.key() + "=" + JobSettings.text(override.value())))
                    .orElseGet(() -> line(e.place()));
            throw ClientException.badInput(Text.harmless(path.toString()) + source + ": " + e.getMessage());
        }
    }

    private JobSpec withFilesInlined(JobSpec written) {
        Executor executor = EngineSetup.installed(Numerics.DEFAULT).executor(written.executor());
        if (executor instanceof FileExecutor) {
            return written;
        }
        try {
            Map<String, Object> definition = executor.inline(written.model(), this::resolve);
            if (definition.equals(written.model())) {
                return written;
            }
            ObjectNode inlined = Json.MAPPER.valueToTree(definition);
            // The keys that are Assay's own, such as the executor's name, stay.
            tree.withObjectProperty("model").remove(written.model().keySet()).setAll(inlined);
            return JobParser.parse(tree);
        } catch (InvalidModelException e) {
            throw new InvalidJobException(e.place(), Text.harmless(e.getMessage()));
        }
    }

    private static String read(Path path) {
        if (Files.isDirectory(path)) {
            throw ClientException.badInput(
                    Text.harmless(path.toString()) + " is a folder. Name a job file in YAML or JSON.");
        }
        try (InputStream in = Files.newInputStream(path)) {
            byte[] bytes = in.readNBytes(LARGEST_BYTES + 1);
            if (bytes.length > LARGEST_BYTES) {
                throw ClientException.badInput(
                        Text.harmless(path.toString()) + " is over 256 KiB, too large for a job file. Is it the data?");
            }
            boolean wide = bytes.length > 1 && (bytes[0] == (byte) 0xff || bytes[0] == (byte) 0xfe);
            return new String(bytes, wide ? StandardCharsets.UTF_16 : UTF_8).replaceFirst("^\ufeff", "");
        } catch (IOException e) {
            throw ClientException.badInput("cannot read the job file " + FileErrors.describe(e));
        }
    }

    private JsonNode parse() {
        try {
            return mapper.readTree(text);
        } catch (JsonProcessingException e) {
            String problem = e.getOriginalMessage()
                    .lines()
                    .filter(line -> !line.startsWith(" "))
                    .collect(Collectors.joining(", "));
            int line = e.getLocation() == null ? 1 : e.getLocation().getLineNr();
            if (e.getCause() instanceof MarkedYAMLException marked && marked.getProblemMark() != null) {
                line = marked.getProblemMark().getLine() + 1;
            }
            throw ClientException.badInput(Text.harmless(path.toString()) + ":" + line + ": this is not one valid "
                    + mapper.getFactory().getFormatName() + " document: " + Text.harmless(problem));
        }
    }

    /** The line of the place, or of the nearest key above it that the file has. */
    private String line(String place) {
        String wanted = "/" + place.replace("]", "").replace('[', '/').replace('.', '/') + "/";
        String line = "";
        int longest = 1;
        try (JsonParser parser = mapper.createParser(text)) {
            while (parser.nextToken() != null) {
                JsonPointer pointer = parser.getParsingContext().pathAsPointer();
                String here = pointer + "/";
                if (here.length() > longest && wanted.startsWith(here)) {
                    longest = here.length();
                    line = ":" + parser.currentTokenLocation().getLineNr();
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException("the file was parsed once already", e);
        }
        return line;
    }
}

package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import javax.xml.xpath.XPathNodes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xml.sax.InputSource;

/** Programs that were written against the release still compile. {@link UpgradeIT} runs them as the release built them. */
class ReleasedProgramsTest {
    private static final Path RELEASE = Path.of("src/test/resources/release");
    private static final String ASSAYS = "/*/*[local-name()='dependencies']/*[*[local-name()='groupId']='dev.assay']";
    private static final String PASSED_ON = "[not(*[local-name()='scope' or local-name()='optional'])]";
    private static final String ARTIFACT = "/*[local-name()='artifactId']";

    @Test
    void everyTypeAndMemberOfTheReleasedApiIsStillThere() throws Exception {
        List<String> released = Files.readAllLines(RELEASE.resolve("api.txt"));
        Set<String> today = ApiSurface.lines();

        assertThat(released)
                .isNotEmpty()
                .filteredOn(line -> !line.contains(" demands ") && !today.contains(line))
                .isEmpty();
        assertThat(today)
                .as("methods that a released plug-in does not implement")
                .filteredOn(line -> line.contains(" demands ") && !released.contains(line))
                .noneMatch(line ->
                        released.stream().anyMatch(old -> old.startsWith(line.substring(0, line.indexOf(' ') + 1))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"client", "plugin"})
    void releasedExampleCompilesAgainstWhatItsCoordinatesGive(String example, @TempDir Path classes) throws Exception {
        List<String> classPath = new ArrayList<>(libraries());
        for (Path module : modulesGivenBy(texts(RELEASE.resolve(example), ASSAYS + ARTIFACT))) {
            classPath.add(module.resolve("target/classes").toString());
        }
        List<String> arguments = new ArrayList<>(
                List.of("-proc:none", "-d", classes.toString(), "-cp", String.join(File.pathSeparator, classPath)));
        try (Stream<Path> files = Files.walk(RELEASE.resolve(example))) {
            files.map(Path::toString).filter(file -> file.endsWith(".java")).forEach(arguments::add);
        }
        StringWriter said = new StringWriter();

        int status = ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(new PrintWriter(said), new PrintWriter(said), arguments.toArray(String[]::new));

        assertThat(status).as(said.toString()).isZero();
    }

    @Test
    void coordinatesThatTheReleasedDocsNameGiveTheirClasses() throws Exception {
        Map<String, List<String>> promised = Map.of(
                "assay-cli", List.of("client/Assay", "workflow/status/JobStatus", "dataset/reading/InputEncoder"),
                "assay-executor-api", List.of("executor/Executor", "executor/Model", "executor/Codec$Provider"),
                "assay-executor-contract", List.of("executor/contract/ExecutorContract"),
                "assay-executor-process", List.of("executor/process/ProcessExecutor"));

        for (Map.Entry<String, List<String>> artifact : promised.entrySet()) {
            Set<Path> modules = modulesGivenBy(List.of(artifact.getKey()));
            assertThat(artifact.getValue())
                    .allSatisfy(name -> assertThat(modules)
                            .as("%s in %s", name, artifact.getKey())
                            .anyMatch(module ->
                                    Files.exists(module.resolve("target/classes/dev/assay/" + name + ".class"))));
        }
    }

    /** The modules that Maven puts on the compiler's class path for these of Assay's artifacts. */
    private static Set<Path> modulesGivenBy(List<String> artifacts) throws XPathExpressionException {
        Map<String, Path> modules = new HashMap<>();
        for (String folder : texts(RealCluster.ROOT, "/*/*[local-name()='modules']/*")) {
            Path module = RealCluster.ROOT.resolve(folder);
            modules.put(texts(module, "/*" + ARTIFACT).get(0), module);
        }
        Set<Path> given = new LinkedHashSet<>();
        List<String> wanted = new ArrayList<>(artifacts);
        while (!wanted.isEmpty()) {
            String artifact = wanted.remove(0);
            assertThat(modules).containsKey(artifact);
            if (given.add(modules.get(artifact))) {
                wanted.addAll(texts(modules.get(artifact), ASSAYS + PASSED_ON + ARTIFACT));
            }
        }
        return given;
    }

    private static List<String> texts(Path module, String query) throws XPathExpressionException {
        InputSource pom = new InputSource(module.resolve("pom.xml").toUri().toString());
        XPathNodes nodes = XPathFactory.newInstance().newXPath().evaluateExpression(query, pom, XPathNodes.class);
        List<String> texts = new ArrayList<>();
        nodes.forEach(node -> texts.add(node.getTextContent()));
        return texts;
    }

    private static List<String> libraries() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry ->
                        entry.endsWith(".jar") && !new File(entry).getName().startsWith("assay"))
                .toList();
    }
}

package dev.assay.e2e;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String PROTOCOL_1 = "dev.assay.orchestration.protocol1";

    /** Each module, and those that it builds on. It may also use whatever they do. */
    private static final Map<String, List<String>> BUILDS_ON = Map.ofEntries(
            entry("crypto", List.of()),
            entry("executors/api", List.of()),
            entry("executors/layers", List.of("executors/api")),
            entry("executors/djl", List.of("executors/layers")),
            entry("executors/process", List.of("executors/api")),
            entry("executors/pytorch", List.of("executors/process", "executors/layers")),
            entry("executors/drill", List.of("executors/api")),
            entry("executors/contract", List.of("executors/api")),
            entry("protocol", List.of("crypto", "executors/api")),
            entry("storage", List.of("protocol")),
            entry("data", List.of("storage")),
            entry("compute", List.of("data")),
            entry("workflows", List.of("protocol")),
            entry("temporal", List.of("workflows")),
            entry("activities", List.of("workflows", "compute")),
            entry("evm", List.of("activities")),
            entry("gateway", List.of("activities", "temporal")),
            entry("worker-host", List.of("gateway", "evm", "executors/drill")),
            entry("coordinator", List.of("gateway")),
            entry("audit", List.of("evm")),
            entry("client", List.of("audit", "temporal", "executors/drill", "executors/layers")),
            entry("cli", List.of("client", "coordinator", "worker-host")),
            entry("bench", List.of("worker-host", "client", "executors/pytorch")));

    /** The module of each class in the main source, by where its file lies. */
    private static final Map<String, String> MODULES = modules();

    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.assay")
            .that(describe("are main source", type -> moduleOf(type) != null));

    @Test
    void modulesUseOnlyWhatTheyBuildOn() {
        Set<String> wrong = new TreeSet<>();
        for (JavaClass type : CODE) {
            Set<String> allowed = below(moduleOf(type));
            type.getDirectDependenciesFromSelf().stream()
                    .map(dependency -> dependency.getTargetClass().getBaseComponentType())
                    .filter(used -> moduleOf(used) != null && !allowed.contains(moduleOf(used)))
                    .forEach(used -> wrong.add(type.getName() + " uses " + used.getName()));
        }
        assertThat(CODE).hasSizeGreaterThan(MODULES.size() / 2);
        assertThat(wrong).isEmpty();
    }

    @Test
    void everyModuleOfTheBuildIsHeldToItsDirections() throws IOException {
        assertThat(Pattern.compile("<module>(.*)</module>")
                        .matcher(Files.readString(Path.of("../pom.xml")))
                        .results())
                .map(module -> module.group(1))
                .filteredOn(module -> !module.equals("e2e") && !module.startsWith("examples/"))
                .containsExactlyInAnyOrderElementsOf(BUILDS_ON.keySet());
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.assay.(**)").should().beFreeOfCycles().check(CODE);
    }

    @Test
    void noTwoClassesHaveOneName() {
        Set<String> seen = new HashSet<>();
        assertThat(MODULES.keySet())
                .filteredOn(name -> !seen.add(name.substring(name.lastIndexOf('.'))))
                .isEmpty();
    }

    @Test
    void onlyTheDispatchKnowsProtocolOne() {
        noClasses()
                .that()
                .resideOutsideOfPackage(PROTOCOL_1)
                .and()
                .haveNameNotMatching(".*\\.ByProtocol(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(PROTOCOL_1)
                .check(CODE);
    }

    @Test
    void protocolOneRunsNoneOfTodaysRounds() {
        noClasses()
                .that()
                .resideInAPackage(PROTOCOL_1)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.assay.orchestration.round",
                        "dev.assay.orchestration.pool",
                        "dev.assay.orchestration.ledger")
                .check(CODE);
    }

    @Test
    void nothingBelowTheWorkflowsKnowsTemporal() {
        Set<String> below = Stream.of("compute", "executors/djl", "executors/pytorch", "executors/drill")
                .flatMap(module -> below(module).stream())
                .collect(Collectors.toSet());
        noClasses()
                .that(describe("lie below the workflows", type -> below.contains(moduleOf(type))))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.temporal..")
                .check(CODE);
    }

    @Test
    void nothingThatJudgesKnowsOfDrills() {
        assertThat(List.of("coordinator", "audit"))
                .flatMap(ArchitectureTest::below)
                .doesNotContain("executors/drill");
    }

    @Test
    void onlyTheCliParsesArguments() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.assay.cli..", "dev.assay.bench..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("picocli..")
                .check(CODE);
    }

    @Test
    void workflowsAndTheirRulesTouchNoFileNetworkClockOrThread() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.assay.workflow..", "dev.assay.orchestration.*")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.nio.file..", "java.net..", "java.util.concurrent..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(System.class, Thread.class, Random.class, Instant.class)
                .check(CODE);
    }

    private static Set<String> below(String module) {
        Set<String> all = new TreeSet<>(Set.of(module));
        BUILDS_ON.get(module).forEach(lower -> all.addAll(below(lower)));
        return all;
    }

    private static String moduleOf(JavaClass type) {
        return MODULES.get(type.getName().replaceAll("\\$.*", ""));
    }

    private static Map<String, String> modules() {
        Map<String, String> modules = new TreeMap<>();
        for (String module : BUILDS_ON.keySet()) {
            Path root = Path.of("..", module, "src/main/java");
            try (Stream<Path> files = Files.walk(root)) {
                files.map(file -> root.relativize(file).toString())
                        .filter(file -> file.endsWith(".java") && !file.endsWith("package-info.java"))
                        .forEach(file -> modules.put(file.replace(".java", "").replace('/', '.'), module));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return modules;
    }
}

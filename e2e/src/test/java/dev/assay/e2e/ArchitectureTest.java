package dev.assay.e2e;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("dev.assay");

    private static final String[] ACTIVITIES = {
        "dev.assay.aggregation..",
        "dev.assay.codec..",
        "dev.assay.dataset..",
        "dev.assay.hosting..",
        "dev.assay.inference..",
        "dev.assay.owner..",
        "dev.assay.registry..",
        "dev.assay.site..",
        "dev.assay.store..",
        "dev.assay.tensor..",
        "dev.assay.training.."
    };

    @Test
    void importsPointOneWay() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitectureIgnoring("dev.assay.bench..")
                .layer("crypto")
                .definedBy("dev.assay.crypto..")
                .layer("api")
                .definedBy("dev.assay.executor", "dev.assay.executor.memory")
                .layer("djl")
                .definedBy("dev.assay.executor.djl..")
                .layer("process")
                .definedBy("dev.assay.executor.process..")
                .layer("pytorch")
                .definedBy("dev.assay.executor.pytorch..")
                .layer("drill")
                .definedBy("dev.assay.executor.drill..")
                .layer("workflows")
                .definedBy("dev.assay.workflow..")
                .layer("activities")
                .definedBy(ACTIVITIES)
                .layer("temporal")
                .definedBy("dev.assay.temporal..")
                .layer("host")
                .definedBy("dev.assay.host..")
                .layer("cli")
                .definedBy("dev.assay.cli..", "dev.assay.client..")
                .whereLayer("crypto")
                .mayNotAccessAnyLayer()
                .whereLayer("api")
                .mayNotAccessAnyLayer()
                .whereLayer("djl")
                .mayOnlyAccessLayers("api")
                .whereLayer("djl")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("process")
                .mayOnlyAccessLayers("api")
                .whereLayer("process")
                .mayOnlyBeAccessedByLayers("pytorch")
                .whereLayer("pytorch")
                .mayOnlyAccessLayers("api", "process")
                .whereLayer("pytorch")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("drill")
                .mayOnlyAccessLayers("api")
                .whereLayer("workflows")
                .mayOnlyAccessLayers("crypto", "api")
                .whereLayer("activities")
                .mayOnlyAccessLayers("crypto", "api", "workflows")
                .whereLayer("temporal")
                .mayOnlyBeAccessedByLayers("host", "cli")
                .whereLayer("cli")
                .mayNotBeAccessedByAnyLayer()
                .check(CODE);
    }

    @Test
    void noExecutorKnowsTemporal() {
        noClasses()
                .that()
                .resideInAPackage("dev.assay.executor..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.temporal..")
                .check(CODE);
    }

    @Test
    void workflowsTouchNoFileNetworkClockOrThread() {
        noClasses()
                .that()
                .resideInAPackage("dev.assay.workflow..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.nio.file..", "java.net..", "java.util.concurrent..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(System.class, Thread.class, Random.class, Instant.class)
                .check(CODE);
    }

    @Test
    void nothingThatJudgesKnowsOfDrills() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.assay.cli.coordinator..", "dev.assay.cli.audit..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.assay.executor.drill..")
                .check(CODE);
    }
}

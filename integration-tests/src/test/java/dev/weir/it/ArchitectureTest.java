package dev.weir.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses WEIR = new ClassFileImporter()
            .importPackages(
                    "dev.weir.api",
                    "dev.weir.etl",
                    "dev.weir.expressions",
                    "dev.weir.transforms",
                    "dev.weir.connectors",
                    "dev.weir.lake",
                    "dev.weir.models",
                    "dev.weir.store",
                    "dev.weir.preview",
                    "dev.weir.metadata",
                    "dev.weir.service",
                    "dev.weir.testkit",
                    "dev.weir.cli");

    @Test
    void theEngineAndTheBuiltInStagesKnowOnlyTheApi() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("api")
                .definedBy("dev.weir.api..")
                .layer("engine")
                .definedBy("dev.weir.etl..")
                .layer("expressions")
                .definedBy("dev.weir.expressions..")
                .layer("transforms")
                .definedBy("dev.weir.transforms..")
                .layer("connectors")
                .definedBy("dev.weir.connectors..")
                .layer("lake")
                .definedBy("dev.weir.lake..")
                .layer("models")
                .definedBy("dev.weir.models..")
                .layer("cli")
                .definedBy("dev.weir.cli..")
                .layer("tables")
                .definedBy("dev.weir.store..")
                .layer("preview")
                .definedBy("dev.weir.preview..")
                .layer("service")
                .definedBy("dev.weir.service..")
                .layer("metadata")
                .definedBy("dev.weir.metadata..")
                .whereLayer("metadata")
                .mayOnlyAccessLayers("api", "tables")
                .whereLayer("cli")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("tables")
                .mayNotAccessAnyLayer()
                .whereLayer("preview")
                .mayOnlyAccessLayers("api", "engine", "tables")
                .whereLayer("api")
                .mayNotAccessAnyLayer()
                .whereLayer("engine")
                .mayOnlyAccessLayers("api")
                .whereLayer("expressions")
                .mayOnlyAccessLayers("api")
                .whereLayer("transforms")
                .mayOnlyAccessLayers("api", "expressions")
                .whereLayer("connectors")
                .mayOnlyAccessLayers("api", "expressions")
                .whereLayer("models")
                .mayOnlyAccessLayers("api")
                .whereLayer("lake")
                .mayOnlyAccessLayers("api", "expressions", "transforms", "connectors")
                .check(WEIR);
    }

    @Test
    void onlySourcesAndSinksSeeHadoop() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.weir.api..", "dev.weir.expressions..", "dev.weir.transforms..")
                .and()
                .resideOutsideOfPackage("dev.weir.api.io")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.hadoop..")
                .check(WEIR);
    }

    @Test
    void nothingAboveTheTablesKnowsWhichItHas() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.weir.store", "dev.weir.connectors.jdbc", "dev.weir.connectors.hbase")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.hadoop.hbase..", "org.sqlite..", "java.sql..")
                .check(WEIR);
    }

    @Test
    void aPreviewHasNoPartInPublishing() {
        noClasses()
                .that()
                .resideInAPackage("dev.weir.preview..")
                .or()
                .haveSimpleName("DryRun")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.weir.etl.publish")
                .check(WEIR);
    }

    @Test
    void thePackagesOfAModuleFormNoCycle() {
        for (String module :
                List.of("etl", "expressions", "transforms", "connectors", "lake", "models", "preview", "metadata")) {
            slices().matching("dev.weir." + module + ".(*)")
                    .should()
                    .beFreeOfCycles()
                    .check(WEIR);
        }
    }

    /** The tasks of a local run share one JVM. */
    @Test
    void noStaticFieldCanBeSet() {
        fields().that().areStatic().should().beFinal().check(WEIR);
    }

    @Test
    void everyPackageSaysWhatItDoesAndIsNullMarked() {
        classes()
                .should()
                .resideOutsideOfPackages("..util..", "..impl..", "..common..")
                .check(WEIR);
        assertThat(WEIR)
                .allSatisfy(type -> assertThat(type.getPackage().isAnnotatedWith(NullMarked.class))
                        .as(type.getPackageName())
                        .isTrue());
    }
}

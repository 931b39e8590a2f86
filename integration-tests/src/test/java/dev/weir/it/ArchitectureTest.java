package dev.weir.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** Each module's package, with those of the modules that it may use. */
    private static final Map<String, String> MAY_USE = Map.ofEntries(
            Map.entry("api", ""),
            Map.entry("values", "api"),
            Map.entry("etl", "api values"),
            Map.entry("expressions", "api values"),
            Map.entry("transforms", "api values expressions"),
            Map.entry("connectors", "api values expressions"),
            Map.entry("models", "api values"),
            Map.entry("lake", "api values expressions transforms connectors"),
            Map.entry("store", ""),
            Map.entry("metadata", "api values store"),
            Map.entry("preview", "api values etl store"),
            Map.entry("service", "api values etl expressions connectors store metadata preview"),
            Map.entry("server", "api values etl store metadata preview service"),
            Map.entry(
                    "cli",
                    "api values etl expressions transforms connectors lake store metadata preview service server"),
            Map.entry("testkit", "api values etl connectors metadata preview service"));

    private static final JavaClasses WEIR = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/test-classes/") && !location.contains("-tests.jar"))
            .importPackages(MAY_USE.keySet().stream()
                    .map(module -> "dev.weir." + module)
                    .toList());

    @Test
    void eachModuleUsesOnlyThoseBeneathIt() {
        MAY_USE.forEach((module, allowed) -> noClasses()
                .that()
                .resideInAPackage("dev.weir." + module + "..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(MAY_USE.keySet().stream()
                        .filter(other -> !other.equals(module)
                                && !List.of(allowed.split(" ")).contains(other))
                        .map(other -> "dev.weir." + other + "..")
                        .toArray(String[]::new))
                .check(WEIR));
    }

    /** They reach the stores only through the operations, which check privileges and keep the audit trail. */
    @Test
    void theServerAndTheCommandLineAreAdapters() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.weir.server", "dev.weir.cli")
                .should()
                .callMethodWhere(DescribedPredicate.describe(
                        "a store of the service is the target",
                        call -> Set.of(
                                                "Components",
                                                "Apps",
                                                "Drafts",
                                                "Users",
                                                "Namespaces",
                                                "Connections",
                                                "Audit",
                                                "RunStore",
                                                "Schedules",
                                                "Backfills",
                                                "Launcher",
                                                "Deployer",
                                                "Catalogs",
                                                "MetadataStore",
                                                "Artifacts",
                                                "Dashboards")
                                        .contains(call.getTargetOwner().getSimpleName())
                                && !call.getTarget()
                                        .resolveMember()
                                        .orElseThrow()
                                        .getModifiers()
                                        .contains(JavaModifier.STATIC)))
                .check(WEIR);
    }

    @Test
    void onlySourcesAndSinksSeeHadoop() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "dev.weir.api..", "dev.weir.values..", "dev.weir.expressions..", "dev.weir.transforms..")
                .and()
                .resideOutsideOfPackages("dev.weir.api.io", "dev.weir.values.io")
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
    void thePackagesFormNoCycle() {
        // Each package is a slice of its own, at whatever depth.
        slices().matching("dev.weir.(**)").should().beFreeOfCycles().check(WEIR);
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

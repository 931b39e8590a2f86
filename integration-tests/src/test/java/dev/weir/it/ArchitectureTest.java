package dev.weir.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.weir.api.plugin.Operator;
import dev.weir.etl.graph.OperatorRole;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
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

    /** The engine asks for an operator's role, and switches on it, so that the compiler finds a switch that lacks one. */
    @Test
    void nothingTestsForARoleWithInstanceof() {
        List<Class<?>> roles = List.of(Operator.class.getPermittedSubclasses());
        assertThat(OperatorRole.values()).hasSameSizeAs(roles);
        assertThat(WEIR.stream()
                        .flatMap(type -> type.getInstanceofChecks().stream())
                        .filter(check -> roles.stream().anyMatch(check.getRawType()::isEquivalentTo))
                        .map(check -> check.getOwner().getFullName()))
                .isEmpty();
    }

    /** A helper that plugins need not know belongs in the module values. */
    @Test
    void theApiHoldsOnlyWhatTheManualNamesAndWhatThoseTypesTakeOrReturn() throws IOException {
        String manual = Files.readString(Jars.ROOT.resolve("docs/plugins.md"));
        List<JavaClass> api = WEIR.stream()
                .filter(type -> type.getPackageName().startsWith("dev.weir.api") && isPublic(type))
                .toList();
        Deque<JavaClass> open = api.stream()
                .filter(type -> type.isTopLevelClass()
                        && Pattern.compile("[`@]" + type.getSimpleName() + "[`.(]")
                                .matcher(manual)
                                .find())
                .collect(Collectors.toCollection(ArrayDeque::new));
        Set<JavaClass> reached = new HashSet<>();
        while (!open.isEmpty()) {
            JavaClass type = open.pop();
            if (api.contains(type) && reached.add(type)) {
                open.addAll(type.getRawInterfaces());
                api.stream()
                        .filter(nested -> nested.getEnclosingClass().equals(Optional.of(type)))
                        .forEach(open::add);
                type.getMembers().stream()
                        .filter(ArchitectureTest::isPublic)
                        .forEach(member -> open.addAll(member.getAllInvolvedRawTypes()));
            }
        }
        // The API's own classes use these three from other packages, so they have to be public.
        assertThat(api.stream()
                        .filter(type -> type.isTopLevelClass() && !reached.contains(type))
                        .map(JavaClass::getSimpleName))
                .containsExactlyInAnyOrder("Bytes", "Conversions", "Limits");
    }

    private static boolean isPublic(HasModifiers item) {
        return item.getModifiers().contains(JavaModifier.PUBLIC);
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

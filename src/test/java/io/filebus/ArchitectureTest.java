package io.filebus;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("io.filebus");

    private static final List<String> ORDER = List.of(
            "home",
            "memory",
            "bus",
            "layout",
            "format",
            "detect",
            "read",
            "folder",
            "project",
            "database",
            "operator",
            "fault",
            "ledger",
            "output",
            "pickup",
            "engine",
            "store",
            "security",
            "connection",
            "alert",
            "incident",
            "runtime",
            "trigger",
            "service",
            "catalog",
            "server",
            "web",
            "api",
            "cli");

    /** Those in the WAR. */
    private static final List<String> APPLICATION = ORDER.subList(ORDER.indexOf("fault"), ORDER.size()).stream()
            .filter(name -> !name.equals("server") && !name.equals("cli"))
            .toList();

    private static String[] packages(List<String> names) {
        return names.stream().map(name -> "io.filebus." + name + "..").toArray(String[]::new);
    }

    @Test
    void aPackageUsesOnlyThoseAboveIt() {
        classes().should().resideInAnyPackage(packages(ORDER)).check(CLASSES);
        for (int at = 0; at < ORDER.size() - 1; at++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(List.of(ORDER.get(at))))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(ORDER.subList(at + 1, ORDER.size())))
                    .check(CLASSES);
        }
    }

    @Test
    void noTwoPackagesUseEachOther() {
        slices().matching("io.filebus.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void theEngineIsPlainJava() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(List.of("output", "pickup", "engine")))
                .should()
                .dependOnClassesThat(resideInAPackage("jakarta..")
                        .and(resideInAPackage("jakarta.json..").negate()))
                .check(CLASSES);
    }

    /** These lie at the top of the jar, from where neither Jakarta EE nor the application can be seen. */
    @Test
    void theCommandLineNeedsNoJakartaEe() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(ORDER.subList(0, ORDER.indexOf("project"))))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("jakarta..")
                .check(CLASSES);
        noClasses()
                .that()
                .resideInAnyPackage(packages(List.of("project", "database", "operator", "server", "cli")))
                .and()
                .resideOutsideOfPackage("io.filebus.server.broker")
                .should()
                .dependOnClassesThat(resideInAPackage("jakarta..")
                        .and(resideInAPackage("jakarta.json..").negate()))
                .orShould()
                .dependOnClassesThat()
                .resideInAnyPackage(packages(APPLICATION))
                .check(CLASSES);
    }

    /** Services check the caller's role, and repositories do not. Metrics are totals that any valid token may see. */
    @Test
    void pagesAndRestReachTheStoreOnlyThroughServices() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(List.of("web", "api")))
                .and()
                .doNotHaveSimpleName("Metrics")
                .should()
                .dependOnClassesThat()
                .areAnnotatedWith("io.filebus.store.Repository")
                .check(CLASSES);
    }
}

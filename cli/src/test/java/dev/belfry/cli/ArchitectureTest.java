package dev.belfry.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses BELFRY =
      new ClassFileImporter()
          .withImportOption(
              location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
          .importPackages("dev.belfry");

  @Test
  void theEngineHasNoThreadsNoInputOrOutputAndNoDriver() {
    noClasses()
        .that()
        .resideInAPackage("..scheduler.engine..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.kafka..",
            "java.util.concurrent..",
            "java.nio.file..",
            "java.net.http..",
            "org.slf4j..",
            "..scheduler.streams..",
            "..scheduler.simulation..")
        .check(BELFRY);
  }

  @Test
  void theEngineAndTheSimulatorHaveNoClockAndNoChance() {
    noClasses()
        .that()
        .resideInAnyPackage("..scheduler.engine..", "..scheduler.simulation..")
        .should()
        .callMethodWhere(
            DescribedPredicate.describe(
                "reads the time or draws a number",
                call ->
                    call.getTargetOwner().getPackageName().startsWith("java.")
                        && call.getName()
                            .matches(
                                "now|currentTimeMillis|nanoTime|random|randomUUID|systemDefault")))
        .check(BELFRY);
  }

  @Test
  void onlyTheStreamsDriverOfTheSchedulerKnowsKafka() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.belfry.model..", "dev.belfry.plugin..", "..scheduler.simulation..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.kafka..")
        .check(BELFRY);
  }

  @Test
  void theRolesDoNotKnowEachOther() {
    slices()
        .matching("dev.belfry.(*)..")
        .that(
            DescribedPredicate.describe(
                "are roles",
                slice -> slice.getNamePart(1).matches("scheduler|tasks|callbacks|console")))
        .should()
        .notDependOnEachOther()
        .check(BELFRY);
  }
}

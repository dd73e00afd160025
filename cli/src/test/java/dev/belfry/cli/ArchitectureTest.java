package dev.belfry.cli;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import dev.belfry.scheduler.engine.run.RunMachine;
import dev.belfry.scheduler.engine.state.DagStore;
import dev.belfry.scheduler.engine.state.Rows;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.task.TaskMachine;
import dev.belfry.schemas.Event;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The boundaries that docs/architecture.md describes. */
class ArchitectureTest {
  private static final String ENGINE = "dev.belfry.scheduler.engine";

  /** Each may use only those before it. The engine's own package comes last. */
  private static final List<String> ENGINE_PACKAGES =
      List.of(
          "state",
          "output",
          "task",
          "run",
          "schedule",
          "waits",
          "alerts",
          "operator",
          "explain",
          "upkeep");

  private static final JavaClasses BELFRY =
      new ClassFileImporter()
          .withImportOption(
              location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
          .importPackages("dev.belfry");

  private static final ArchRule NO_CYCLE =
      slices().matching("dev.belfry.(**)").should().beFreeOfCycles();

  @Test
  void noPackagesFormACycle() {
    NO_CYCLE.check(BELFRY);
  }

  @Test
  void aCycleWouldBeFound() {
    JavaClasses tangle = new ClassFileImporter().importPackages("dev.belfry.cli.tangle");

    assertThatThrownBy(() -> NO_CYCLE.check(tangle))
        .hasMessageContainingAll("Cycle detected", "Hen", "Egg");
  }

  /** Each row is a package under dev.belfry, and the others that it may use. */
  @ParameterizedTest
  @CsvSource({
    "schemas, events commands",
    "plugin, events schemas",
    "text, schemas",
    "client, events commands protocol schemas",
    "templates, schemas text",
    "model, events schemas plugin text templates",
    "scheduler, events commands protocol state schemas plugin text client templates model",
    "worker, events protocol schemas plugin text client templates model",
    "tasks, protocol schemas text client model worker",
    "callbacks, events protocol schemas plugin text client templates model worker",
    "console, events commands protocol schemas plugin text client templates model",
    "embedded, schemas text client",
  })
  void aModuleUsesOnlyThoseThatItMay(String module, String others) {
    List<String> allowed = List.of((module + " " + others).split(" "));
    noClasses()
        .that()
        .resideInAPackage("dev.belfry." + module + "..")
        .should()
        .dependOnClassesThat(
            describe(
                "are of a module beyond " + allowed,
                used ->
                    used.getPackageName().startsWith("dev.belfry.")
                        && !allowed.contains(used.getPackageName().split("\\.", -1)[2])))
        .check(BELFRY);
  }

  @Test
  void thePluginApiShowsNothingButTheEvents() {
    classes()
        .that()
        .resideInAPackage("dev.belfry.plugin")
        .should()
        .onlyDependOnClassesThat(
            JavaClass.Predicates.resideInAnyPackage(
                    "java..",
                    "org.jspecify..",
                    "org.apache.avro..",
                    "dev.belfry.plugin",
                    "dev.belfry.events")
                .or(JavaClass.Predicates.type(Event.class)))
        .check(BELFRY);
  }

  @Test
  void onlyTheEmbeddedBrokerUsesKafkasServerClasses() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.belfry.embedded")
        .should()
        .dependOnClassesThat(
            describe(
                "are not of Kafka's clients or of Streams",
                used ->
                    used.getName()
                        .matches("kafka\\..*|org\\.apache\\.kafka\\.(?!clients|common|streams).*")))
        .check(BELFRY);
  }

  /** A consumer brings its own version of Kafka's client, in which other classes may be gone. */
  @Test
  void theSchemasUseOnlyKafkasPublicClasses() {
    noClasses()
        .that()
        .resideInAPackage("dev.belfry.schemas..")
        .should()
        .dependOnClassesThat(
            describe(
                "are Kafka's, and not in its public packages",
                used ->
                    used.getPackageName()
                        .matches(
                            "org\\.apache\\.kafka\\.(?!common(\\.(errors|header|serialization))?$).*")))
        .check(BELFRY);
  }

  @Test
  void onlyTheStreamsDriverOfTheSchedulerKnowsKafka() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.belfry.model..", "..scheduler.simulation..", "..scheduler.local..")
        .or()
        .haveFullyQualifiedName("dev.belfry.scheduler.streams.Partition")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.kafka..")
        .check(BELFRY);
  }

  @Test
  void noRoleStartsAThreadInAConstructor() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "..scheduler..", "..worker..", "..tasks..", "..callbacks..", "..console..")
        .should()
        .callMethodWhere(
            describe(
                "starts something from a constructor",
                call ->
                    call.getOrigin().isConstructor()
                        && !call.isDeclaredInLambda()
                        && !call.getTargetOwner().isEquivalentTo(ProcessBuilder.class)
                        && call.getName().matches("start|execute|submit|runAsync|schedule\\w*")
                        && call.getTargetOwner().getName().matches("java\\..*|.*\\.Threads")))
        .check(BELFRY);
  }

  @Test
  void aPackageOfTheEngineUsesOnlyThoseBeforeIt() {
    for (String name : ENGINE_PACKAGES) {
      List<String> allowed = ENGINE_PACKAGES.subList(0, ENGINE_PACKAGES.indexOf(name) + 1);
      noClasses()
          .that()
          .resideInAPackage(ENGINE + "." + name)
          .should()
          .dependOnClassesThat(
              describe(
                  "are of the engine, beyond " + allowed,
                  used ->
                      used.getPackageName().startsWith(ENGINE)
                          && allowed.stream()
                              .noneMatch(own -> used.getPackageName().equals(ENGINE + "." + own))))
          .check(BELFRY);
    }
  }

  @Test
  void everyPackageOfTheEngineHasItsPlaceInThatOrder() {
    assertThat(BELFRY.getPackage(ENGINE).getSubpackagesInTree())
        .extracting(found -> found.getName().substring(ENGINE.length() + 1))
        .hasSameElementsAs(ENGINE_PACKAGES);
  }

  /**
   * A run and its tasks refer to each other, and so do the sealed inputs. The rules in between do
   * not.
   */
  @Test
  void theEnginesRulesFormNoCycleOfClassesEither() {
    slices()
        .assignedFrom(
            new SliceAssignment() {
              @Override
              public SliceIdentifier getIdentifierOf(JavaClass type) {
                return type.getName().matches(ENGINE + "\\.(?!state\\.|Input|Message).*")
                    ? SliceIdentifier.of(type.getName().replaceFirst("\\$.*", ""))
                    : SliceIdentifier.ignore();
              }

              @Override
              public String getDescription() {
                return "classes of the engine";
              }
            })
        .should()
        .beFreeOfCycles()
        .check(BELFRY);
  }

  @Test
  void onlyStateTouchesTheEnginesRows() {
    noClasses()
        .that()
        .resideInAPackage(ENGINE + "..")
        .and()
        .resideOutsideOfPackage(ENGINE + ".state")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.belfry.state")
        .orShould()
        .callMethodWhere(
            describe("reads the store", call -> call.getTargetOwner().isEquivalentTo(Rows.class)))
        .check(BELFRY);
  }

  @Test
  void onlyTheWiringHoldsTheWholeStore() {
    classes()
        .that()
        .belongToAnyOf(DagStore.class)
        .should()
        .onlyHaveDependentClassesThat()
        .resideInAnyPackage(ENGINE, ENGINE + ".state")
        .check(BELFRY);
  }

  @Test
  void onlyTheirMachinesChangeThePhasesOfTasksAndRuns() {
    onlyCalledBy(TaskMachine.class, TaskRun.class, "enter");
    onlyCalledBy(RunMachine.class, Run.class, "enter\\w+|dropVerdict");
    onlyCalledBy(RunMachine.class, Runs.class, "add");
  }

  private static void onlyCalledBy(Class<?> caller, Class<?> owner, String methods) {
    assertThat(owner.getMethods()).anyMatch(method -> method.getName().matches(methods));
    noClasses()
        .that()
        .doNotBelongToAnyOf(caller, owner)
        .should()
        .accessTargetWhere(
            describe(
                "is " + owner.getSimpleName() + "." + methods,
                access ->
                    access.getTargetOwner().isEquivalentTo(owner)
                        && access.getName().matches(methods)))
        .check(BELFRY);
  }

  /**
   * A verb that writes returns nothing or begins with "note", and checking a gate may ask others
   * for something.
   */
  @Test
  void explainOnlyReads() {
    noClasses()
        .that()
        .resideInAPackage(ENGINE + ".explain")
        .should()
        .callMethodWhere(
            describe(
                "may change something in the engine",
                call ->
                    call.getTargetOwner().getPackageName().startsWith(ENGINE)
                        && (call.getTarget().getRawReturnType().getName().equals("void")
                            || call.getName().matches("check|cancel|note.*|next.*|take.*"))))
        .check(BELFRY);
  }

  @Test
  void theEngineHasNoThreadsNoInputOrOutputAndNoDriver() {
    noClasses()
        .that()
        .resideInAPackage(ENGINE + "..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.kafka..",
            "java.util.concurrent..",
            "java.nio.file..",
            "java.net.http..",
            "org.slf4j..",
            "..scheduler.streams..",
            "..scheduler.simulation..",
            "..scheduler.local..")
        .check(BELFRY);
  }

  @Test
  void theEngineAndTheSimulatorHaveNoClockAndNoChance() {
    noClasses()
        .that()
        .resideInAnyPackage(ENGINE + "..", "..scheduler.simulation..")
        .should()
        .callMethodWhere(
            describe(
                "reads the time or draws a number",
                call ->
                    call.getTargetOwner().getPackageName().startsWith("java.")
                        && call.getName()
                            .matches(
                                "now|currentTimeMillis|nanoTime|random|randomUUID|systemDefault")))
        .check(BELFRY);
  }
}

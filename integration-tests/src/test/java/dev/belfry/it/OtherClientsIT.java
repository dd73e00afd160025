package dev.belfry.it;

import static dev.belfry.harness.Program.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.events.DagChange;
import dev.belfry.events.DagChanged;
import dev.belfry.events.RunState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.harness.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clients that Belfry did not write, and the examples that show how. */
class OtherClientsIT {
  private static final Path CONSUMERS = Installation.PROJECT.resolve("examples/consumers");

  @TempDir static Path folder;
  private static Installation belfry;

  @BeforeAll
  static void start() {
    belfry = new Installation(folder);
    belfry.up("--dags", Installation.PROJECT.resolve("examples"));
    belfry.trigger("slow_backup", "first");
  }

  @AfterAll
  static void stop() {
    belfry.close();
  }

  @Test
  void theExampleDagsDoTheirWork() {
    belfry.run("trigger", "disk_report", "--run-id", "r", "--wait");
    belfry.run("trigger", "ephemeral_cluster", "--wait");
    assertThat(
            belfry.start("trigger", "ephemeral_cluster", "--wait", "--param", "fail=true").status())
        .isOne();
    assertThat(belfry.run("logs", "disk_report", "r", "report"))
        .matches("\\. holds \\d+ files in \\d+ KB\n");
    assertThat(
            belfry.events("ephemeral_cluster", TaskStateChanged.class).stream()
                .flatMap(task -> task.getOutputs().values().stream()))
        .hasSize(2)
        .noneMatch(cluster -> Files.exists(Path.of(cluster)));
  }

  @Test
  void theJavaConsumerNeedsOnlyTheSchemasModule() throws IOException {
    try (Stream<Path> jars = Files.list(Installation.DISTRIBUTION.resolve("lib"))) {
      String classPath =
          jars.filter(
                  jar ->
                      jar.getFileName()
                          .toString()
                          .matches(
                              "(belfry-schemas|kafka-clients|avro|jackson-(core|databind|annotations)|httpclient5|httpcore5|slf4j-api|jspecify)-.*"))
              .map(Path::toString)
              .collect(joining(":"));
      belfry
          .other(
              Installation.tool("java"),
              "-cp",
              classPath,
              CONSUMERS.resolve("SlaMisses.java"),
              "belfry-data/client.properties")
          .printed("slow_backup first was due at")
          .close();
    }
  }

  @Test
  void confluentsPythonClientPublishesTriggersAndReadsEveryTypeOfEvent() throws Exception {
    Tools.require(
        folder,
        "Python with confluent-kafka[avro]",
        "python3",
        "-c",
        "import confluent_kafka.schema_registry.avro");
    belfry.environment.putAll(
        Map.of("PYTHONPATH", CONSUMERS.toString(), "PYTHONDONTWRITEBYTECODE", "1"));
    belfry
        .other("python3", CONSUMERS.resolve("sla_misses.py"), "belfry-data")
        .printed("slow_backup first was due at")
        .close();
    assertThat(
            belfry
                .other(
                    "python3",
                    Path.of(getClass().getResource("/confluent_client.py").toURI()),
                    "belfry-data")
                .succeeded())
        .isEqualTo("unseen: [] level: FULL_TRANSITIVE\n");
    belfry.awaitRun("from_python", "slow", RunState.SUCCESS);
    belfry.run("delete", "from_python");
  }

  @Test
  void kcatPublishesADag() {
    Tools.require(folder, "kcat", "kcat", "-V");
    belfry
        .other(
            "kcat",
            "-F",
            "belfry-data/kcat.conf",
            "-P",
            "-t",
            "belfry.dags",
            "-k",
            "by_kcat",
            belfry.write("k.yaml", "dag_id: by_kcat\ntasks:\n  a: {noop: true}\n"))
        .succeeded();
    eventually(
        () ->
            assertThat(belfry.events("by_kcat", DagChanged.class))
                .extracting(DagChanged::getChange)
                .containsExactly(DagChange.PUBLISHED));
  }
}

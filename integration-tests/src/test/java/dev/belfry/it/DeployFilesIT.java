package dev.belfry.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.belfry.events.RunState;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** The distribution's files for Docker and Kubernetes, as far as they can be tried without them. */
class DeployFilesIT {
  private static final Path DEPLOY = Installation.DISTRIBUTION.resolve("deploy");
  private static final Path KUBERNETES = DEPLOY.resolve("kubernetes");
  private static final List<JsonNode> OBJECTS =
      Stream.of("scheduler", "workers", "console", "every-role")
          .flatMap(name -> parse(Program.read(KUBERNETES.resolve(name + ".yaml"))).stream())
          .toList();

  @TempDir Path folder;

  @Test
  void theSchedulersNameAHeadlessService() {
    String service = object("StatefulSet", "scheduler").at("/spec/serviceName").asText();
    assertThat(object("Service", service).at("/spec/clusterIP").asText()).isEqualTo("None");
  }

  @Test
  void aDrainTakesOnePodOfARoleAtATime() {
    for (String role : List.of("scheduler", "task-worker", "callback-worker")) {
      JsonNode budget = object("PodDisruptionBudget", role).path("spec");
      assertThat(budget.path("maxUnavailable").asInt()).isOne();
      assertThat(budget.findValuesAsText("app.kubernetes.io/component")).containsExactly(role);
    }
  }

  @Test
  void noPodCanFillItsNodesDisk() {
    assertThat(OBJECTS.stream().flatMap(object -> object.findValues("emptyDir").stream()))
        .isNotEmpty()
        .allMatch(volume -> volume.has("sizeLimit"));
  }

  @Test
  void temurinsEntryPointRunsAndTheJvmsOptionsAreLeftToTheUser() {
    assertThat(Program.read(DEPLOY.resolve("Dockerfile")))
        .contains("ENTRYPOINT [\"tini\", \"--\", \"/__cacert_entrypoint.sh\", \"belfry\"]")
        .doesNotContain("BELFRY_JAVA_OPTS=");
    assertThat(taskWorkersCommand()).startsWith("tini", "--", "/__cacert_entrypoint.sh");
  }

  @Test
  void kedaTakesThePlaceOfTheTaskWorkersAutoscaler() throws IOException {
    assumeTrue(Program.works(folder, "kustomize", "version"), "kustomize is not installed");
    Path copy = folder.resolve("kubernetes");
    try (Stream<Path> files = Files.walk(KUBERNETES)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(KUBERNETES.relativize(file)));
      }
    }
    Path root = copy.resolve("kustomization.yaml");
    Files.writeString(root, Program.read(root).replace("# components:", "components:"));
    assertThat(parse(new Program(copy, Map.of(), List.of("kustomize", "build")).succeeded()))
        .filteredOn(object -> object.path("spec").has("scaleTargetRef"))
        .extracting(DeployFilesIT::nameOf)
        .containsExactlyInAnyOrder(
            "ScaledObject/task-worker", "HorizontalPodAutoscaler/callback-worker");
  }

  @Test
  void aTaskThatTakesTooMuchMemoryFailsAlone() {
    assumeTrue(Program.works(folder, "prlimit", "--version"), "prlimit is not installed");
    Tools.require(folder, "Python", "python3", "--version");
    String limit = taskWorkersCommand().get(taskWorkersCommand().indexOf("prlimit") + 1);
    try (var belfry = new Installation(folder)) {
      belfry.launchWithout("task-worker");
      Program worker =
          belfry.other(
              "prlimit", limit, Installation.DISTRIBUTION.resolve("bin/belfry"), "task-worker");
      // The memory is only asked for and never touched, so the test needs none of it.
      String greedy = "python3 -c \"bytes(3 << 30)\"";
      belfry.publish("greedy", "tasks: {a: {shell: '" + greedy + "'}}");
      belfry.publish("allowed", "tasks: {a: {shell: 'ulimit -S -d unlimited; " + greedy + "'}}");
      belfry.trigger("greedy", "r");
      belfry.awaitRun("greedy", "r", RunState.FAILED);
      assertThat(belfry.run("logs", "greedy", "r", "a")).contains("MemoryError");
      belfry.trigger("allowed", "r");
      belfry.awaitRun("allowed", "r", RunState.SUCCESS);
      assertThat(worker.isAlive()).isTrue();
    }
  }

  private static List<String> taskWorkersCommand() {
    List<String> words = new ArrayList<>();
    object("Deployment", "task-worker")
        .at("/spec/template/spec/containers/0/command")
        .forEach(word -> words.add(word.asText()));
    return words;
  }

  private static JsonNode object(String kind, String name) {
    return OBJECTS.stream()
        .filter(object -> nameOf(object).equals(kind + "/" + name))
        .findFirst()
        .orElseThrow(() -> new AssertionError("there is no " + kind + " " + name));
  }

  private static String nameOf(JsonNode object) {
    return object.path("kind").asText() + "/" + object.at("/metadata/name").asText();
  }

  private static List<JsonNode> parse(String yaml) {
    List<JsonNode> objects = new ArrayList<>();
    var mapper = new ObjectMapper();
    new Load(LoadSettings.builder().build())
        .loadAllFromString(yaml)
        .forEach(document -> objects.add(mapper.valueToTree(document)));
    return objects;
  }
}

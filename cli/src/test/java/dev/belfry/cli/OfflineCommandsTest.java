package dev.belfry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.schemas.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OfflineCommandsTest {
  @TempDir Path folder;

  @Test
  void theExamplesAreValidAndTheirScenarioHolds() {
    assertThat(Invocation.of("validate", "../examples"))
        .extracting(Invocation::status, Invocation::err)
        .containsExactly(0, "");
    Invocation simulated = Invocation.of("simulate", "../examples/lateness.scenario.yaml");
    assertThat(simulated.status()).isZero();
    assertThat(simulated.out())
        .contains(
            "taking longer than usual",
            "likely to be late",
            "missed its SLA",
            "-> on_sla_miss_callback");
  }

  @Test
  void anInvalidFileIsExitOneWithItsPlaceOnStandardError() throws IOException {
    Path file = Files.writeString(folder.resolve("d.yaml"), "dag_id: d\ntasks:\n  a: {shel: x}\n");
    Invocation result = Invocation.of("validate", file, folder.resolve("absent.yaml"));
    assertThat(result).extracting(Invocation::status, Invocation::out).containsExactly(1, "");
    assertThat(result.err())
        .contains(
            file + ":3:7: unknown key 'shel' in a\n  hint: did you mean 'shell'?",
            "absent.yaml:1:1: there is no such file");
  }

  @Test
  void brokenLinksHoldUpNoDagButStopPruning() throws IOException {
    Files.writeString(folder.resolve("d.yaml"), "{dag_id: d, tasks: {a: {noop: true}}}");
    Files.createSymbolicLink(folder.resolve("loop"), folder);
    Path link = Files.createSymbolicLink(folder.resolve("team"), Path.of("unmounted"));
    assertThat(Invocation.of("validate", folder))
        .isEqualTo(
            new Invocation(
                0,
                "d is valid: 1 task\n",
                link + ": warning: this link leads nowhere, so no DAG is read through it\n"));
    assertThat(Invocation.of("publish", "--prune", "--source", "team", folder).err())
        .contains("nothing is published or deleted", "behind " + link);

    Files.move(link, folder.resolve("team.yaml"));
    assertThat(Invocation.of("validate", folder))
        .extracting(Invocation::status, Invocation::out)
        .containsExactly(1, "d is valid: 1 task\n");
    assertThat(Invocation.of("publish", "--prune", "--source", "team", folder).err())
        .contains("nothing is published or deleted");
  }

  @Test
  void nextPrintsATableInTheDagsZoneOrJsonInUtcOrMonths() {
    String file = "../examples/month_end_close.yaml";
    assertThat(Invocation.of("next", file, "--after", "2026-03-01", "-n", 1).out())
        .contains("Tue 2026-03-31 18:00:00 +02:00  2026-03-31 18:00:00  2026-02-27 18:00:00");
    assertThat(
            Json.readObject(
                Invocation.of("next", file, "--after", "2026-03-01", "--count", 1, "--json").out()))
        .containsEntry("run_after", "2026-03-31T16:00:00Z");
    assertThat(Invocation.of("next", file, "--after", "2026-03-01", "--calendar", "-n", 1).out())
        .contains("March 2026", " 30 [31]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
      tasks: {task_id: typo} => no task 'typo'
      tasks: {run_id: typo} => no attempt follows rule 1
      steps: {at: 2026-01-01, cancel: {dag_id: d, run_id: typo}} => a step is refused
      """)
  void strictFailsOnWhatIsOtherwiseOnlyPointedOut(String line, String message) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("s.yaml"),
            "{from: 2026-01-01, until: 2026-01-02, dags: {dag_id: d, schedule: '@daily', tasks: {a: {noop: true}}}, "
                + line
                + "}");

    assertThat(Invocation.of("simulate", file).status()).isZero();
    Invocation strict = Invocation.of("simulate", file, "--strict");
    assertThat(strict.status()).isOne();
    assertThat(strict.err()).contains(message);
  }

  @Test
  void aFailedExpectationIsExitOne() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("s.yaml"),
            "{from: 2026-01-01, until: 2026-01-02, dags: {dag_id: d, tasks: {a: {noop: true}}}, expect: {where: {type: DagChanged}, are: []}}");
    assertThat(Invocation.of("simulate", file, "--json"))
        .satisfies(
            result -> {
              assertThat(result.status()).isOne();
              assertThat(result.out().lines()).hasSize(1);
              assertThat(result.err()).contains("expected no more");
            });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "nonsense",
        "trigger",
        "next x --count 0",
        "clear d",
        "backfill d --from 2026-01-01",
        "mark d r maybe",
        "task-worker --drain 5",
        "events --follow --until 1h"
      })
  void wrongUsageIsExitTwo(String words) {
    assertThat(Invocation.of(words.isEmpty() ? new Object[0] : words.split(" ")))
        .extracting(Invocation::status, Invocation::out)
        .containsExactly(2, "");
  }

  @Test
  void aMissingOrMistakenConfigurationIsOneClearLine() {
    assertThat(Invocation.of("dags").err())
        .startsWith("belfry: there is no cluster to talk to")
        .hasLineCount(1);
    assertThat(Invocation.of("dags", "--config", "absent").err())
        .isEqualTo("belfry: there is no configuration file absent\n");
    assertThat(Invocation.in(Map.of("BELFRY_SMTP_HOTS", "x"), "dags").err())
        .isEqualTo("belfry: there is no setting smtp.hots; did you mean 'smtp.host'?\n");
    assertThat(Invocation.in(Map.of("BELFRY_PLUGIN_DIR", "x"), "dags").err())
        .contains("did you mean 'plugins.dir'?");
  }

  @Test
  void aClusterThatIsNotRunningIsNamedAsTheCause() throws IOException {
    String address;
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      address = "127.0.0.1:" + socket.getLocalPort();
    }

    assertThat(
            Invocation.in(
                    Map.of(
                        "BELFRY_BOOTSTRAP_SERVERS",
                        address,
                        "BELFRY_SCHEMA_REGISTRY_URL",
                        "http://" + address),
                    "trigger",
                    "d")
                .err())
        .isEqualTo(
            "belfry: nothing listens at " + address + ". Is Kafka, or `belfry up`, running?\n");
  }

  @Test
  void usersTextCannotSteerTheTerminal() throws IOException {
    assertThat(
            Invocation.of(
                    "validate",
                    Files.writeString(
                        folder.resolve("d.yaml"), "{dag_id: \"\\e[2J\", tasks: {a: {noop: true}}}"))
                .err())
        .contains("'?[2J' is not an id");
  }
}

package dev.belfry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalCommandsTest {
  private static final String PIPELINE =
      """
      dag_id: sales
      schedule: "0 2 * * *"
      catchup: true
      start_date: 2020-01-01
      allow_manual: false
      params: {region: eu}
      on_failure_callback: {shell: touch called}
      tasks:
        open: {shell: 'output dir /data/{{ secrets.USER }}', wait_for: other}
        load.eu:
          upstream: open
          pool: db
          retries: 1
          shell: 'echo {{ outputs.open.dir }} {{ params.region }} {{ ds }} >> loaded; echo try {{ attempt }}; [ {{ attempt }} = 2 ] && [ {{ params.region }} = eu ]'
        alarm: {upstream: load.eu, trigger_rule: one_failed, shell: touch alarmed}
        close: {upstream: load.eu, teardown_of: open, shell: touch closed}
      """;

  @TempDir Path folder;

  private Invocation belfry(String command, String document, Object... words) throws IOException {
    Path file = Files.writeString(folder.resolve("dag.yaml"), document);
    return Invocation.in(
        Map.of("PATH", System.getenv("PATH"), "BELFRY_SECRET_USER", "etl"),
        Stream.concat(
                Stream.of(command, file, "--logical-date", "2026-03-08"), Arrays.stream(words))
            .toArray());
  }

  @Test
  void runFollowsTheEnginesRulesWithoutWaitingOrCallingBack() throws IOException {
    Invocation run = belfry("run", PIPELINE);

    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.out()).isEqualTo("load.eu | try 1\nload.eu | try 2\n");
    assertThat(run.err()).contains("task alarm", "skipped", "/data/***").doesNotContain("etl");
    assertThat(Files.readAllLines(folder.resolve("loaded")))
        .hasSize(2)
        .containsOnly("/data/etl eu 2026-03-08");
    assertThat(folder.resolve("closed")).exists();

    assertThat(belfry("run", PIPELINE, "--param", "region=us").status()).isOne();
    assertThat(folder.resolve("alarmed")).exists();
    assertThat(folder.resolve("called")).doesNotExist();
  }

  @Test
  void oneTaskRunsAloneOnTheOutputsThatItIsGiven() throws IOException {
    assertThat(belfry("run", PIPELINE, "load.eu").err()).contains("give it with --output");
    assertThat(belfry("run", PIPELINE, "load.eu", "--output", "open.dir=/tmp/a=b").out())
        .isEqualTo("try 1\ntry 2\n");
    assertThat(belfry("run", PIPELINE, "alarm").status()).isZero();

    assertThat(Files.readString(folder.resolve("loaded"))).startsWith("/tmp/a=b eu");
    assertThat(folder.resolve("alarmed")).exists();
    assertThat(folder.resolve("closed")).doesNotExist();
  }

  @Test
  void aRunsTimeoutStopsItsTasks() throws IOException {
    Invocation run =
        belfry(
            "run", "{dag_id: d, dagrun_timeout: 300ms, tasks: {a: {shell: sleep 100}}}", "--json");

    assertThat(run.status()).isOne();
    assertThat(run.out()).contains("\"cause\":\"timeout\"");
  }

  @Test
  void renderShowsEachActionOrItsErrorAndRunsNothing() throws IOException {
    Invocation render = belfry("render", PIPELINE, "--json");

    assertThat(render.status()).isOne();
    assertThat(render.out().lines())
        .hasSize(4)
        .startsWith(
            "{\"dag_id\":\"sales\",\"task_id\":\"open\",\"action\":{\"shell\":{\"run\":\"output dir /data/***\"}}}")
        .anyMatch(line -> line.contains("\"error\":\"the template uses outputs.open.dir"));
    assertThat(belfry("render", PIPELINE, "load.eu", "--output", "open.dir=a b").out())
        .contains("echo 'a b' eu 2026-03-08 >> loaded");
    assertThat(folder).isDirectoryNotContaining(file -> !file.endsWith("dag.yaml"));
  }

  @ParameterizedTest
  @CsvSource({
    "--dag=sale, did you mean 'sales'",
    "opn, did you mean 'open'",
    "--param=regio=x, did you mean 'region'",
    "--output=nobody.k=v, names no task"
  })
  void aMistakeIsNamed(String word, String message) throws IOException {
    for (String command : List.of("render", "run")) {
      assertThat(belfry(command, PIPELINE, word))
          .matches(result -> result.status() == 1)
          .extracting(Invocation::err)
          .asString()
          .contains(message);
    }
  }

  @Test
  void ofSeveralDagsOneMustBePickedToRun() throws IOException {
    String two =
        "{dag_id: a, tasks: {t: {shell: echo a}}}\n---\n{dag_id: b, tasks: {t: {shell: echo b}}}";

    assertThat(belfry("run", two).err()).contains("pick one with --dag");
    assertThat(belfry("run", two, "--dag", "b").out()).isEqualTo("b\n");
    assertThat(belfry("render", two, "--json").out().lines()).hasSize(2);
  }
}

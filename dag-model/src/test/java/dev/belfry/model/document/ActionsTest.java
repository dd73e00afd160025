package dev.belfry.model.document;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.model.ActionSpec;
import dev.belfry.model.Dag;
import dev.belfry.model.Documents;
import dev.belfry.model.Hook;
import dev.belfry.model.Task;
import dev.belfry.schemas.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ActionsTest {
  private static final String START =
      "{dag_id: d, params: {n: 0, base: x, list: [a]}, tasks: {call: {http: 'https://x.test'}, ";

  private static ActionSpec actionOf(Dag dag, int task) {
    return dag.tasks().get(task).job().action();
  }

  @Test
  void anInheritedActionIsReadOnceAndItsOutputsAreCheckedForEachTask() {
    String document =
        """
        dag_id: d
        default_args: {shell: "load {{ outputs.a.path }}"}
        tasks:
          a: {shell: extract}
          b: {upstream: a}
          c: {upstream: a}
        """;
    Dag dag = Documents.dag(document);

    assertThat(actionOf(dag, 2)).isSameAs(actionOf(dag, 1)).isNotEqualTo(actionOf(dag, 0));
    assertThat(Documents.problems(document + "  early: {}\n"))
        .singleElement()
        .asString()
        .contains("add it to the upstream of 'early'");
  }

  @Test
  void defaultsMergeKeyByKeyIntoTheirOwnKindOfAction() {
    String document =
        """
        dag_id: d
        env: {STAGE: prod, ZONE: a}
        default_args:
          shell: {env: {PGHOST: x, ZONE: b}, cwd: y}
          http: {headers: {X-Team: t, Accept: a}, json: {k: 1}}
          plugin: {name: one, config: {k: v}}
          poll: {every: 1m, timeout: 1h}
        tasks:
          short: {shell: run}
          long: {shell: {run: run, cwd: null, env: {STAGE: null, OWN: o}}, poll: {every: 2m}}
          call: {http: {url: "https://x.test", headers: {accept: b}, body: text}}
          other: {plugin: two}
          bare: {}
        on_failure_callback: {shell: tell}
        """;
    Dag dag = Documents.dag(document);

    assertThat(Documents.problems(document)).isEmpty();
    assertThat(actionOf(dag, 0))
        .isEqualTo(
            new ActionSpec.Shell(
                "run", Map.of("STAGE", "prod", "PGHOST", "x", "ZONE", "b"), "y", List.of()));
    assertThat(actionOf(dag, 1))
        .isEqualTo(
            new ActionSpec.Shell(
                "run", Map.of("PGHOST", "x", "ZONE", "b", "OWN", "o"), null, List.of()));
    assertThat(dag.tasks().get(1).poll())
        .isEqualTo(new Task.Poll(Duration.ofMinutes(2), Duration.ofHours(1)));
    assertThat(actionOf(dag, 2))
        .isEqualTo(
            new ActionSpec.Http(
                "https://x.test",
                null,
                Map.of("X-Team", "t", "accept", "b"),
                null,
                "text",
                null,
                false,
                Map.of()));
    assertThat(actionOf(dag, 3)).isEqualTo(new ActionSpec.FromPlugin("two", Map.of()));
    assertThat(actionOf(dag, 4)).isEqualTo(new ActionSpec.FromPlugin("one", Map.of("k", "v")));
    assertThat(dag.callbacks().get(Hook.FAILURE).get(0).action())
        .isEqualTo(
            new ActionSpec.Shell("tell", Map.of("STAGE", "prod", "ZONE", "a"), null, List.of()));
  }

  @Test
  void aParamThatWouldNotPrintAsTypedIsText() {
    assertThat(
            Json.write(
                Documents.dag(
                        Documents.with(
                            "params: {a: 6063e25, b: +15550100, c: 01234, d: 1.10, e: -7, f: 1., g: 1e-3}"))
                    .params()))
        .isEqualTo(
            "{\"a\":\"6063e25\",\"b\":\"+15550100\",\"c\":\"01234\",\"d\":1.10,\"e\":-7,\"f\":\"1.\",\"g\":0.001}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          shell: 'docker inspect -f {{json .Config}}' => {% raw %}
          shell: 'for t in {{ params.list | join(" ") }}; do :; done' => | words
          shell: "#!/usr/bin/env python3\\nprint('{{ ds }}')" => pass each value in env
          shell: '{% if ds > "2" %}{{ params.typo }}{% endif %}' => params.typo
          shell: '{{ params.n.upper() }}' => expected text
          shell: '{{ env.BELFRY_VALUES_KEY }}' => the worker's own
          shell: '{{ response.status }}' => only a request's outputs
          shell: {run: x, env: {A: '{{ params.list | words }}'}} => use | join
          shell: {run: x, env: {BELFRY_OUTPUT: y}} => Belfry sets this variable
          shell: {run: x, fatal_exits: [99]} => skipped
          upstream: call, shell: '{{ outputs.call.body }}' => does not set it
          http: '{{ params.base }}/v1' => only a secret or a var
          http: 'https://' => is no URL
          http: {url: 'https://x.test', json: {'{{ ds }}': 1}} => a key is no template
          http: {url: 'https://x.test', outputs: {status: x}} => always the response's status
          http: {url: 'https://x.test', outputs: {a: '{{ response.body }}'}} => response.body
          email: 'a@x.test b@x.test' => is no mail address
          noop: true, on_success_callback: {http: {url: 'https://x.test', outputs: {a: b}}} => only a task has outputs
          noop: true, on_failure_callback: {shell: '{{ event.eror }}'} => did you mean 'error'
          noop: true, on_failure_callback: {shell: '{{ event.due_at }}'} => event.due_at
          noop: true, on_failure_callback: {shell: '{{ skipped_range.start }}'} => skipped_range.start
          shell: x, on_execute_callback: {shell: '{{ outputs.t.a }}'} => may not have run yet
          """)
  void whatWouldFailOrMisleadInARunIsRefused(String keys, String message) {
    assertThat(DagReader.readOne(START + "t: {" + keys + "}}}", Documents.HERE).errors())
        .singleElement()
        .satisfies(error -> assertThat(error.inOneLine()).contains(message));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          t: {shell: {run: x, env: {PATH: '/x:$PATH'}}}} => {{ env.PATH }}
          t: {shell: 'x=$(ls -t | head -n 1)'}} => status 141
          t: {http: {url: 'https://x.test', timeout: 2m}, execution_timeout: 1m}} => before its own timeout
          }, env: {A: b} => nothing in the DAG is a shell action
          }, default_args: {shell: {cwd: x}} => no task has this kind
          }, on_failure_callback: {noop: true, retries: 0, retry_delay: 1m} => the callback has no retries
          """)
  void whatIsDoubtfulIsAWarning(String rest, String message) {
    assertThat(Documents.problems(START + rest + "}")).singleElement().asString().contains(message);
    Documents.dag(START + rest + "}");
  }

  @Test
  void onlyAScheduledDagMustWorkWithItsDefaults() {
    String tasks =
        START + "t: {shell: 'echo {{ 10 // params.n }} {{ params.list[1] if params.n }}'}}";

    assertThat(Documents.problems(tasks + "}")).isEmpty();
    assertThat(Documents.problems(tasks + ", schedule: '@daily'}"))
        .singleElement()
        .asString()
        .contains("10 // params.n");
  }

  @Test
  void aCallbackThatServesSeveralEventsMayTellThemApart() {
    Documents.dag(
        Documents.with(
            "schedule: '@daily', on_failure_callback: &c {shell: \"{% if reason == 'skipped_intervals' %}{{ skipped_range.start }}"
                + "{% else %}{{ event.failed_tasks | words }}{% endif %} {{ event.error | default('') }}\"}, on_skipped_intervals_callback: *c"));
  }

  @Test
  void aPublishedDagThatIsNoLongerAcceptedCanStillBeRead() {
    DagDocument read =
        DagReader.readPublished(
            "{dag_id: d, schedule: '*/90 * * * *', tasks: {a: {shell: '{{ ds.nope() }}'}}}");

    assertThat(read.errors()).hasSize(2);
    assertThat(read.dag().tasks()).hasSize(1);
    assertThat(read.dag().scheduling().timetable()).isNull();
  }
}

package dev.belfry.model.document;

import static dev.belfry.model.Documents.dag;
import static dev.belfry.model.Documents.problems;
import static dev.belfry.model.Documents.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.belfry.model.Dag;
import dev.belfry.model.Documents;
import dev.belfry.model.Limits;
import dev.belfry.model.StoredForm;
import dev.belfry.model.Task;
import dev.belfry.model.text.Problem;
import dev.belfry.model.text.YamlText;
import dev.belfry.schemas.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DagReaderTest {
  private static final String CLEAN =
      "dag_id: d\nschedule: \"0 2 * * *\"\nsla: 45m\ntasks:\n  a:\n    shell: |\n      echo one\n      echo two\n";

  @Test
  void everyErrorIsReportedAtOnceWithItsLineAndAHint() {
    assertThat(
            problems(
                """
        dag_id: d
        shedule: "@daily"
        sla: 45
        timezone: Berlin
        start_date: 03/04/2026
        tasks:
          a: {shell: "echo {{ dss }}", upstream: c}
          b: {shell: "echo {{ params.x }}", upstream: a, trigger_rule: all_sucess}
          c: {upstream: [b, dd]}
          c: {noop: true}
        """))
        .containsExactly(
            "line 2: unknown key 'shedule' in the DAG; did you mean 'schedule'?",
            "line 3: sla: '45' has no unit; write 45s, 45m or 45h",
            "line 4: timezone: 'Berlin' is not a time zone; did you mean 'Europe/Berlin'?",
            "line 5: start_date: '03/04/2026' is ambiguous; write 2026-03-04 or 2026-04-03",
            "line 7: shell: the template uses the unknown name 'dss'; did you mean 'ds'?",
            "line 7: the tasks form a cycle: a -> b -> c -> a; remove one of these upstream edges",
            "line 8: shell: the template uses the unknown param 'x'; declare it under params",
            "line 8: trigger_rule: 'all_sucess' is not one of the choices; did you mean 'all_success'?",
            "line 9: c: it has no action; add one of shell, http, email, plugin, noop",
            "line 9: upstream: there is no task 'dd'; use one of a, b, c",
            "line 10: the key 'c' is repeated; it is also on line 9");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
      schedule: */5 * * * * => put a value that starts with * in quotes
      schedule: * * * * * => put a value that starts with * in quotes
      schedule: @daily => starts with @ in quotes
      description: {{ ds }} => put a value with {{ }} in quotes
      description: {{ ds }} is late => put a value with {{ }} in quotes
      description: a: b => holds ': ' in quotes
      schedule: 0 0 30 2 * => can never fire
      schedule: 5m => write {every: 5m}
      schedule: {every: 1M} => could mean minutes or months
      schedule: {business_day: 25} => no month has more than 23 business days
      timezone: EST => use an IANA name
      schedule_interval: x => use schedule
      schedule: {cron: 0 6 1 * *, holidays: {country: DE}} => set on_holiday
      schedule: {cron: 0 6 25 12 *, holidays: {country: DE}, on_holiday: skip} => it can never fire
      schedule: {cron: 0 6 * * *, holidays: {country: DE, region: XX}} => knows no region 'XX'
      schedule: {cron: 0 6 * * *, holidays: {country: JP}} => use the official list
      schedule: {cron: 0 6 * * *, holidays: {country: UK}} => depend on the region
      schedule: {cron: 0 6 * * *, holidays: {file: a.ics}} => the scheduler reads no files
      schedule: {cron: 0 6 * * *, every: 1h} => list them under any_of
      schedule: {every: 1h, time: '9:00'} => it goes with business_day only
      schedule: {rrule: FREQ=DAILY} => needs the DAG's start_date
      schedule: {plugin: nope} => there is no Timetable plugin 'nope'
      schedule: {after: d} => cannot run after itself
      schedule: {every: 1h, interim: [{from: 2026-01-01, to: 2026-01-05, schedule: none}, {from: 2026-01-05 23:00, to: 2026-02-01, schedule: none}]} => overlaps
      max_active_runs: 0 => expected a whole number from 1
      sla: P1M => months and years have no fixed length
      on_sla_miss_callback: {noop: true} => it can never fire
      on_success_callback: {shell: '{{ secrets }}'} => must name one of the secrets
      on_success_callback: {shell: '{% include "x" %}'} => the tags are if, for, set and raw
      on_success_callback: {shell: '{{ ds | ds_ad(1) }}'} => did you mean 'ds_add'?
      on_success_callback: {shell: '{{ ds | safe }}'} => a value always stays text
      on_success_callback: {shell: 'docker ps --format {{.ID}}'} => {% raw %}
      on_success_callback: {shell: 'echo {{ ds'} => nothing closes it
      on_success_callback: {http: example.com} => start it with https://
      """)
  void aMistakeIsNamedWithItsRemedy(String line, String expected) {
    assertThat(problems("dag_id: d\ntasks: {a: {noop: true}}\n" + line + "\n"))
        .singleElement()
        .asString()
        .startsWith("line 3")
        .contains(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dag_id:_d\ntasks: {a: {noop: true}}",
        "dag_id: d\ntasks:\n__a: {noop: true}",
        "dag_id: d\ntasks:\n  a:\n    shell:_ls",
        "tags:\n  -_x",
        "dag_id: d\nsla:_5m\n"
      })
  void aNoBreakSpaceInPlaceOfASpaceIsNamed(String document) {
    assertThat(problems(document.replaceAll("(?<!dag)_", "\u00a0")))
        .singleElement()
        .asString()
        .contains("no-break spaces");
  }

  @Test
  void aNoBreakSpaceInAValueIsText() {
    assertThat(problems("dag_id: d\ndescription: 5\u00a0km\ntasks: {a: {shell: 'a:\u00a0b'}}"))
        .isEmpty();
  }

  @Test
  void aCycleThroughATeardownNamesThatKey() {
    assertThat(
            problems(
                "{dag_id: d, tasks: {up: {noop: true, teardown_of: down}, down: {noop: true, upstream: up}}}"))
        .singleElement()
        .asString()
        .contains("teardown_of is on the task that cleans up");
  }

  @Test
  void aMarkdownFenceIsNamed() {
    assertThat(problems("```yaml\ndag_id: d\n```")).singleElement().asString().contains("Markdown");
  }

  @Test
  void aTaskMayReadOnlyTheOutputsOfTasksAboveIt() {
    assertThat(
            problems(
                "{dag_id: d, tasks: {a: {shell: x}, my-b: {noop: true}, c: {shell: '{{ outputs.a.x }} {{ outputs.my-b.x }} {{ reason }}'}}}"))
        .anyMatch(problem -> problem.contains("add it to the upstream of 'c'"))
        .anyMatch(problem -> problem.contains("write outputs['my-b']"))
        .anyMatch(problem -> problem.contains("only callbacks have it"));
    assertThat(
            dag("{dag_id: d, tasks: {a: {noop: true}, b: {noop: true, upstream: a}, c: {shell: '{{ outputs.a.x }}', upstream: b}}}")
                .tasks()
                .get(2)
                .job()
                .reads())
        .containsExactly("a");
  }

  @Test
  void theSameDagSavedOrTypedDifferentlyIsTheSameDag() {
    Stream<byte[]> files =
        Stream.of(
            ("\uFEFF" + CLEAN).getBytes(UTF_8),
            CLEAN.replace("\n", "\r\n").getBytes(UTF_8),
            CLEAN.getBytes(StandardCharsets.UTF_16),
            ("# a title\n---\n" + CLEAN.replace("45m", "PT45M") + "...\n---\n").getBytes(UTF_8),
            CLEAN.replace("45m", "2700 Seconds").getBytes(UTF_8),
            "{\n\t\"dag_id\": \"d\",\n\t\"schedule\": [\"0 2 * * *\"],\n\t\"sla\": \"45m\",\n\t\"tasks\": {\"a\": {\"shell\": {\"run\": \"echo one\\necho two\\n\"}}}\n}"
                .getBytes(UTF_8));
    assertThat(files.map(bytes -> dag(YamlText.decode(bytes)))).containsOnly(dag(CLEAN));
  }

  @Test
  void tasksInheritDefaultsAndMergeKeysAndMayUnsetThem() {
    Dag dag =
        dag(
            """
        dag_id: ночь.売上
        default_args: {retries: 2, pool: db, depends_on_past: yes}
        params: {zip: 01234, rate: 1.10, country: NO}
        tasks:
          a: &base {noop: true, queue: q}
          b: {<<: *base, retries: 0, pool: null}
        """);
    assertThat(dag.tasks())
        .extracting(task -> task.job().retry().retries(), Task::pool, task -> task.job().queue())
        .containsExactly(tuple(2, "db", "q"), tuple(0, null, "q"));
    assertThat(dag.scheduling().catchup()).isTrue();
    assertThat(Json.write(dag.params()))
        .isEqualTo("{\"zip\":\"01234\",\"rate\":1.10,\"country\":\"NO\"}");
  }

  @Test
  void inputPastALimitIsRefusedByName() {
    String aliases =
        "a0: &a0 [x, x, x, x, x, x, x, x]\n"
            + IntStream.range(1, 20)
                .mapToObj(
                    level ->
                        "a%d: &a%d [%s]\n"
                            .formatted(level, level, ("*a" + (level - 1) + ",").repeat(8)))
                .collect(joining());
    String tasks =
        IntStream.rangeClosed(0, Limits.TASKS)
            .mapToObj(number -> "t" + number + ": {noop: true}")
            .collect(joining(","));
    assertThat(problems(aliases)).singleElement().asString().contains("900 KB");
    assertThat(problems(with("description: " + "é".repeat(500_000))))
        .singleElement()
        .asString()
        .contains("900 KB");
    assertThat(problems("[".repeat(100_000))).singleElement().asString().contains("limit of 50");
    assertThat(problems("{dag_id: d, tasks: {" + tasks + "}}"))
        .singleElement()
        .asString()
        .contains("limit of 10000");
    assertThat(problems(with("params: {x: " + "y".repeat(70_000) + "}")))
        .singleElement()
        .asString()
        .contains("64 KB");
    assertThat(problems("{dag_id: " + "d".repeat(251) + ", tasks: {a: {noop: true}}}"))
        .singleElement()
        .asString()
        .contains("250 characters");
  }

  @Test
  void theLongestChainIsValid() {
    String tasks =
        IntStream.range(1, Limits.TASKS)
            .mapToObj(
                number ->
                    "t%d: {shell: '{{ outputs.t0.x }}', upstream: t%d}"
                        .formatted(number, number - 1))
            .collect(joining(","));
    assertThat(
            StoredForm.readDag(
                    StoredForm.write(dag("{dag_id: d, tasks: {t0: {noop: true}," + tasks + "}}")))
                .tasks())
        .hasSize(Limits.TASKS);
  }

  @Test
  void aFolderYieldsItsDagsWithCalendarsInlinedAndDuplicatesRejected(@TempDir Path folder)
      throws IOException {
    Files.writeString(folder.resolve("days.csv"), "2025-12-25\n");
    Files.writeString(folder.resolve("data.json"), "{\"rows\": []}");
    Files.writeString(
        folder.resolve("a.YML"),
        "# 😀\n"
            + CLEAN
            + "---\ndag_id: e # 😀\ntasks: {a: {noop: true}}\nschedule:\n  cron: '@daily'\n  holidays:\n    file: days.csv\n");
    Files.writeString(folder.resolve("b.yaml"), CLEAN);
    List<DagDocument> documents =
        DagFiles.scan(List.of(folder), Documents.HERE).entries().stream()
            .map(DagFiles.Entry::document)
            .toList();
    assertThat(documents)
        .extracting(DagDocument::dagId, document -> document.dag() != null)
        .containsExactly(tuple("d", false), tuple("e", true), tuple("d", false));
    assertThat(documents.get(1).text())
        .startsWith("dag_id: e")
        .endsWith("  holidays:\n    dates: [2025-12-25]\n");
    assertThat(documents.get(1).problems())
        .singleElement()
        .extracting(Problem::message)
        .asString()
        .contains("days.csv has run out");
    assertThat(dag(documents.get(1).text())).isEqualTo(documents.get(1).dag());
  }
}

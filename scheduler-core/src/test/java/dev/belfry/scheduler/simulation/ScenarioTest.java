package dev.belfry.scheduler.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.scheduler.Simulated;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScenarioTest {
  private static final String START =
      "from: 2026-03-02\nuntil: 2026-03-02 01:30\ndags: {dag_id: d, schedule: '@hourly', tasks: {a: {~T}}}\n";

  @Test
  void aMisspeltExpectationIsAnErrorAndNotAnEmptySelection() {
    assertThat(
            Simulated.parse(
                    START
                        + "expect:\n  - {where: {type: SlaMiss}, are: []}\n  - {where: {type: TaskStateChanged, stat: failed}, are: []}\n  - {where: {state: faild}, are: []}")
                .messages())
        .satisfiesExactly(
            message -> assertThat(message).contains(":5:", "there is no event type 'SlaMiss'"),
            message -> assertThat(message).contains(":6:", "did you mean 'state'?"),
            message -> assertThat(message).contains(":7:", "did you mean 'failed'?"));
  }

  @Test
  void anIdThatCanMatchNothingIsPointedOut() {
    assertThat(
            Simulated.parse(START + "tasks: {task_id: aa}\nexpect: {where: {dag_id: dd}, are: []}")
                .messages())
        .satisfiesExactly(
            message -> assertThat(message).contains(":4:", "no task 'aa'"),
            message -> assertThat(message).contains(":5:", "no DAG 'dd'"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
      tasks: {task_id: b} => the scenario has no task 'b'
      tasks: {dag_id: d, task_id: b} => d has no task 'b'
      tasks: [{takes: 5m}, {task_id: a, outcome: failed}] => this rule never applies
      steps: {at: 2026-03-03, pause: d} => it is after until
      """)
  void whatNeverComesIntoPlayIsAWarningAndInATestAnError(String line, String message) {
    ScenarioReader.Result watched = Simulated.parse(START + line);
    assertThat(watched.scenario()).isNotNull();
    assertThat(watched.messages()).singleElement().asString().contains("warning", message);

    ScenarioReader.Result tested =
        Simulated.parse(START + line + "\nexpect: {where: {type: SlaMissed}, are: []}");
    assertThat(tested.scenario()).isNull();
    assertThat(tested.messages()).singleElement().asString().contains(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
      {dag_id: e} => the scenario has no DAG 'e'
      {type: CallbackFinished} => a simulation runs no callbacks
      {type: null} => 'type' is required
      {run_id: [a, b]} => expected a single value
      {attempt: two} => expected a number
      {type: TaskStateChanged, state: null} => it is never null
      {skipped_count: 1, task_id: a} => no event has it together
      {callbacks: {nme: x}} => did you mean 'name'?
      """)
  void aSelectionThatMustBeEmptyIsRefused(String where, String message) {
    ScenarioReader.Result result =
        Simulated.parse(START + "expect: {where: " + where + ", are: []}");
    assertThat(result.scenario()).isNull();
    assertThat(result.messages()).singleElement().asString().contains(message);
  }

  @Test
  void aFlagSelectsInEverySpelling() {
    Simulated.holds(
        START
            + "expect: {where: {type: DagRunStateChanged, state: success, sla_missed: no}, are: [{}, {}]}");
  }

  @Test
  void aRuleFindsItsLogicalDateInAnyZone() {
    Simulated.holds(
        START.replace("dag_id: d,", "dag_id: d, timezone: Asia/Tokyo,")
            + """
            tasks: {logical_date: 2026-03-02 01:00, outcome: failed}
            expect: {where: {type: DagRunStateChanged, state: failed}, are: {logical_date: 2026-03-02 01:00}}
            """);
  }

  @Test
  void twoDagsOfOneIdAreRefused() {
    ScenarioReader.Result result =
        Simulated.parse(
            "from: 2026-03-02\nuntil: 2026-03-03\ndags:\n- {dag_id: d, tasks: {a: {~T}}}\n- {dag_id: d, tasks: {b: {~T}}}");
    assertThat(result.scenario()).isNull();
    assertThat(result.messages()).singleElement().asString().contains(":5:", "defined twice");
  }

  @Test
  void anInvalidInlineDagIsReportedAtItsLineInTheScenario() {
    ScenarioReader.Result result =
        Simulated.parse(
            "from: 2026-03-02\nuntil: 2026-03-03\ndags:\n  - dag_id: d\n    sla: 5\n    tasks: {a: {~T}}");
    assertThat(result.scenario()).isNull();
    assertThat(result.messages())
        .singleElement()
        .asString()
        .contains(":5:10: sla: '5' has no unit");
  }

  @Test
  void anExpectationThatFailsShowsTheDifference() {
    String text =
        START
            + "expect: {where: {type: DagRunStateChanged, state: SUCCESS}, are: {logical_date: 2026-03-02 01:00}}";
    Expectation.Check check = Simulated.parse(text).scenario().expectations().get(0).new Check();
    Simulated.run(text).events().forEach(event -> check.accept(event.toMap()));
    assertThat(check.failure().orElseThrow())
        .contains(
            "selects 2 events, and 1 expected",
            "event 1: expected {\"logical_date\":\"2026-03-02T01:00:00Z\"}, but found {\"logical_date\":\"2026-03-02T00:00:00Z\"}",
            "event 2: expected no more");
  }
}

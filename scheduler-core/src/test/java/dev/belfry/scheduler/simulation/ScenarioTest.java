package dev.belfry.scheduler.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.scheduler.Simulated;
import org.junit.jupiter.api.Test;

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

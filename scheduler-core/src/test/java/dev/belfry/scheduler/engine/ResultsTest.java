package dev.belfry.scheduler.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.model.template.ContextNames;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.Grant;
import dev.belfry.schemas.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a worker says of a failure decides what the scheduler does next. */
class ResultsTest {
  private static TaskStateChanged fail(Driven dag, Consumer<AttemptResult> details) {
    AttemptResult result =
        Driven.result(dag.triggerAndStart(), AttemptOutcome.FAILED, dag.now, "no", Map.of());
    details.accept(result);
    dag.send(result);
    return dag.last(TaskStateChanged.class);
  }

  private static Grant nextGrant(Driven dag) {
    dag.start();
    return dag.last(Grant.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          retries: 3                        | true  | 2   | FAILED
          retries: 3                        | false | 127 | UP_FOR_RETRY
          poll: {every: 1m, timeout: 1h}    | true  | 2   | FAILED
          poll: {every: 1m, timeout: 1h}    | false | 126 | FAILED
          poll: {every: 1m, timeout: 1h}    | false | 1   | UP_FOR_RETRY
          """)
  void aFailureThatWouldRecurEndsTheTask(
      String keys, boolean isPermanent, int status, TaskState state) {
    TaskStateChanged event =
        fail(
            new Driven("tasks: {a: {shell: x, " + keys + "}}"),
            result -> {
              result.setPermanent(isPermanent);
              result.setExitStatus(status);
            });

    assertThat(event.getState()).isEqualTo(state);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          retries: 1, retry_delay: 1m                       | 10
          retries: 1, retry_delay: 20m                      | 20
          retries: 1, retry_delay: 1m, max_retry_delay: 5m  | 5
          poll: {every: 1m, timeout: 1h}                    | 10
          poll: {every: 1m, timeout: 3m}                    | 3
          """)
  void aServerIsLeftAloneAsLongAsItAsksWithinTheTasksOwnLimits(String keys, int minutes) {
    var dag = new Driven("tasks: {a: {shell: x, " + keys + "}}");

    assertThat(fail(dag, result -> result.setWaitMs(600_000)).getRetryAt())
        .isEqualTo(dag.now.plus(Duration.ofMinutes(minutes)));
  }

  @Test
  void theNextAttemptKnowsWhatIsDoneAndItsEventsLackTheOldLog() {
    var dag = new Driven("tasks: {a: {shell: x, retries: 1, retry_delay: 0}}");
    TaskStateChanged failure =
        fail(
            dag,
            result -> {
              result.setProgress(List.of("sent 1"));
              result.setLogTail("the end");
            });
    dag.pass(Duration.ZERO);

    assertThat(failure.getLogTail()).isEqualTo("the end");
    assertThat(nextGrant(dag).getProgress()).containsExactly("sent 1");
    assertThat(dag.last(TaskStateChanged.class).getLogTail()).isNull();
  }

  @Test
  void aSealedOutputGoesToItsReadersAndIsMaskedInItsEvent() {
    var dag =
        new Driven(
            "tasks: {up: {shell: x}, down: {upstream: up, shell: 'echo {{ outputs.up.path }}'}}");
    AttemptResult result =
        Driven.result(
            dag.triggerAndStart(), AttemptOutcome.SUCCESS, dag.now, null, Map.of("path", "/***"));
    result.setSealed(Map.of("path", "1:abc"));
    dag.send(result);

    assertThat(dag.all(TaskStateChanged.class).toString()).contains("/***").doesNotContain("1:abc");
    assertThat(Json.readObject(nextGrant(dag).getContext()))
        .containsEntry(ContextNames.SEALED_OUTPUTS, Map.of("up", Map.of("path", "1:abc")));
  }
}

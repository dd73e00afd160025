package dev.belfry.scheduler.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.CommandClient;
import dev.belfry.commands.CommandKind;
import dev.belfry.events.Callback;
import dev.belfry.events.CallbackFinished;
import dev.belfry.events.CallbackOutcome;
import dev.belfry.protocol.Delivery;
import dev.belfry.protocol.DeliveryOutcome;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.protocol.Status;
import dev.belfry.state.CallbackRow;
import dev.belfry.state.DagRow;
import java.time.Duration;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.Test;

class CallbackRetriesTest {
  private static final Callback TWO_RETRIES =
      new Callback(
          "on_failure_callback", 0, "{}", "{}", "default", 2, 10_000L, 2.0, 3_600_000L, 60_000L);

  private final Driven dag = new Driven("tasks: {a: {noop: true}}");

  private boolean isPermanent;

  private List<SpecificRecord> report(int attempt, DeliveryOutcome outcome, long waitMillis) {
    return dag.send(
        new DeliveryReport(
            "d",
            new Delivery(
                "e-0",
                "{\"event_id\":\"e\",\"type\":\"SlaMissed\"}",
                TWO_RETRIES,
                attempt,
                List.of("after " + attempt)),
            outcome,
            "down",
            waitMillis,
            isPermanent));
  }

  @Test
  void aFailureComesBackWithBackoffUntilItIsDeadAndThenWhenSomeoneRetriesIt() {
    report(1, DeliveryOutcome.FAILED, 0);
    dag.pass(Duration.ofSeconds(10));
    report(2, DeliveryOutcome.FAILED, 0);
    dag.pass(Duration.ofSeconds(19));
    assertThat(dag.all(Delivery.class)).hasSize(1);
    dag.pass(Duration.ofSeconds(1));
    report(3, DeliveryOutcome.FAILED, 0);
    dag.pass(Duration.ofDays(29));
    assertThat(dag.last(Status.class).getDeadLetter().getError()).isEqualTo("down");
    dag.send(CommandClient.command(CommandKind.RETRY_DEAD_LETTERS, "d"));
    report(4, DeliveryOutcome.FAILED, 0);
    assertThat(dag.all(Delivery.class)).extracting(Delivery::getAttempt).containsExactly(2, 3, 4);
    assertThat(dag.last(Status.class).getDeadLetter()).isNull();
    assertThat(dag.all(CallbackFinished.class))
        .extracting(CallbackFinished::getOutcome)
        .containsExactly(
            CallbackOutcome.RETRYING,
            CallbackOutcome.RETRYING,
            CallbackOutcome.DEAD,
            CallbackOutcome.RETRYING);
  }

  @Test
  void aPermanentFailureIsDeadAtOnceAndEachRetryKnowsWhatIsDone() {
    report(1, DeliveryOutcome.FAILED, 0);
    dag.pass(Duration.ofSeconds(10));
    isPermanent = true;
    report(2, DeliveryOutcome.FAILED, 0);
    assertThat(dag.last(CallbackFinished.class).getOutcome()).isEqualTo(CallbackOutcome.DEAD);
    dag.send(CommandClient.command(CommandKind.RETRY_DEAD_LETTERS, "d"));

    assertThat(dag.all(Delivery.class))
        .flatExtracting(Delivery::getProgress)
        .containsExactly("after 1", "after 2");
  }

  @Test
  void aServersWishToWaitIsHonouredUpToTheLongestDelay() {
    report(1, DeliveryOutcome.FAILED, 9_000_000);
    assertThat(dag.last(CallbackFinished.class).getRetryAt())
        .isEqualTo(dag.now.plus(Duration.ofHours(1)));
  }

  @Test
  void duplicatesAreDroppedButARepeatThatSucceedsEndsTheRetries() {
    report(1, DeliveryOutcome.FAILED, 0);
    assertThat(report(1, DeliveryOutcome.FAILED, 0)).isEmpty();
    assertThat(report(1, DeliveryOutcome.SUCCESS, 0)).hasSize(1);
    assertThat(report(1, DeliveryOutcome.SUCCESS, 0)).isEmpty();
    dag.pass(Duration.ofDays(30));
    assertThat(dag.all(Delivery.class)).isEmpty();
  }

  @Test
  void workThatWasHandedOverComesBackAsTheSameAttempt() {
    assertThat(report(1, DeliveryOutcome.HANDED_OVER, 90_000)).isEmpty();
    dag.pass(Duration.ofSeconds(90));
    assertThat(dag.all(Delivery.class)).extracting(Delivery::getAttempt).containsExactly(1);
  }

  @Test
  void aReportThatMakesNoSenseDoesNotStopTheDag() {
    assertThat(
            dag.send(
                new DeliveryReport(
                    "d",
                    new Delivery("x", "garbage", TWO_RETRIES, 1, List.of()),
                    DeliveryOutcome.SUCCESS,
                    null,
                    0L,
                    false)))
        .isEmpty();
  }

  @Test
  void aDeadLetterGoesWithTheRunsOfItsTime() {
    isPermanent = true;
    report(1, DeliveryOutcome.FAILED, 0);
    dag.pass(Duration.ofDays(30));

    assertThat(dag.last(Status.class).getDeadLetter()).isNull();
    assertThat(dag.keys()).noneMatch(key -> key.contains("e-0"));
    assertThat(dag.all(Delivery.class)).isEmpty();
  }

  @Test
  void theDeadLettersOfAnEarlierReleaseGoThatLongAfterTheUpgrade() {
    isPermanent = true;
    report(1, DeliveryOutcome.FAILED, 0);
    dag.keys().stream()
        .filter(key -> key.contains("/CALLBACK/"))
        .forEach(key -> dag.store(key, null));
    dag.edit("callback/e-0", CallbackRow.class, row -> row.getTimers().clear());
    dag.edit("", DagRow.class, head -> head.setFormat(0));
    dag.pass(Duration.ofDays(20));
    dag.apply(new Input.Refresh());
    dag.pass(Duration.ofDays(29));
    assertThat(dag.keys()).contains("dead/e-0");
    dag.pass(Duration.ofDays(1));

    assertThat(dag.keys()).noneMatch(key -> key.contains("e-0"));
  }

  @Test
  void aDiscardedLetterIsNeverSentAndARepeatedReportDoesNotBringItBack() {
    isPermanent = true;
    report(1, DeliveryOutcome.FAILED, 0);
    assertThat(dag.answer(dag.command(CommandKind.DISCARD_DEAD_LETTERS)))
        .isEqualTo("applied: discarded 1 dead letter of d");
    report(1, DeliveryOutcome.FAILED, 0);
    assertThat(dag.last(Status.class).getDeadLetter()).isNull();
    assertThat(dag.answer(dag.command(CommandKind.RETRY_DEAD_LETTERS))).startsWith("unchanged");
    dag.pass(Duration.ofDays(40));
    assertThat(dag.all(Delivery.class)).isEmpty();
    assertThat(dag.keys()).noneMatch(key -> key.startsWith("callback/"));
  }
}

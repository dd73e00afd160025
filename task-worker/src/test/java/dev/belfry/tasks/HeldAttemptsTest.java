package dev.belfry.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.Topic;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.Credit;
import dev.belfry.protocol.Dispatch;
import dev.belfry.protocol.WorkerId;
import dev.belfry.worker.ActionResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HeldAttemptsTest {
  private final TestWorker worker = new TestWorker();

  @Test
  void aWorkerWithNoRoomSaysSoAndItsNextResultCarriesTheCredit() {
    worker.start("a");
    worker.start("b");
    assertThat(worker.ask("a").getSlots()).isZero();

    worker.threads.runNext();

    assertThat(worker.onlyResult().getCredit().getSlots()).isOne();
    assertThat(worker.reports.of(Credit.class)).hasSize(3);
  }

  @Test
  void resultsInQuickSuccessionGoTogetherOnlyWhileTasksWaitForTheirSlots() {
    var busy = new TestWorker(8);
    IntStream.range(0, 8).forEach(number -> busy.start("d" + number));
    busy.threads.runNext();
    busy.threads.runNext();
    assertThat(busy.results()).hasSize(2);

    busy.attempts.obey(List.of(TestWorker.demand("d0", 100, null)));
    List<Integer> sentSoFar = new ArrayList<>();
    for (int millis = 1; millis <= 3; millis++) {
      busy.clock.after(
          Duration.ofMillis(millis),
          () -> {
            busy.threads.runNext();
            sentSoFar.add(busy.results().size());
          });
    }
    busy.threads.runNext();
    assertThat(sentSoFar).containsExactly(2, 2, 6);

    busy.threads.runNext();
    assertThat(busy.results()).hasSize(7);
    assertThat(busy.clock.elapsed()).hasMillis(23);
  }

  @Test
  void aScriptsOwnLeaseCountsFromItsCredit() {
    Credit credit = worker.ask("a");
    worker.clock.advance(Duration.ofSeconds(20));
    worker.grant("a", credit);

    worker.clock.advance(TestWorker.LEASE.minusSeconds(19));

    assertThat(worker.attempts.running().get(0).execution().hasLapsed()).isTrue();
  }

  @Test
  void aRepeatedGrantStartsOnce() {
    Credit credit = worker.ask("a");
    worker.grant("a", credit);
    worker.grant("a", credit);
    worker.threads.runAll();

    assertThat(worker.results()).containsExactly("a SUCCESS");
  }

  @Test
  void aCreditThatCannotBeSentIsGivenAgain() {
    long first = worker.ask("a").getNumber();
    worker.reports.sent().get(0).written().completeExceptionally(new IllegalStateException());
    worker.threads.runAll();

    worker.attempts.giveCredits();

    assertThat(worker.lastCredit().getNumber()).isGreaterThan(first);
    assertThat(worker.lastCredit().getSlots()).isOne();
  }

  @Test
  void whatIsMeantForAnEarlierIncarnationIsIgnored() {
    Dispatch demand = TestWorker.demand("a", 1, null);
    demand.getDemand().setWorker(new WorkerId("w", "0"));

    worker.attempts.obey(List.of(demand));

    assertThat(worker.reports.sent()).isEmpty();
  }

  @Test
  void anAttemptThatEndsIsReportedWithItsTimesAndItsLogIsClosed() {
    worker.takes = Duration.ofSeconds(3);
    worker.result = ActionResult.of(AttemptOutcome.FAILED, "exit 1");
    worker.start("a");
    worker.threads.runAll();

    assertThat(worker.results()).containsExactly("a FAILED");
    assertThat(worker.onlyResult().getDurationMs()).isEqualTo(3000);
    assertThat(worker.onlyResult().getEndedAt()).isEqualTo(worker.clock.now());
    assertThat(worker.closedLogs).containsExactly("a: exit 1");
    assertThat(worker.attempts.running()).isEmpty();
  }

  @Test
  void aGrantThatComesAfterHalfItsLeaseIsGivenBack() {
    Credit first = worker.ask("a");
    worker.clock.advance(TestWorker.LEASE.dividedBy(2));
    worker.grant("a", first);
    Credit second = worker.ask("b");
    worker.clock.advance(TestWorker.LEASE.dividedBy(2).plusNanos(1));
    worker.grant("b", second);
    worker.threads.runAll();

    assertThat(worker.results()).containsExactly("b NOT_STARTED", "a SUCCESS");
  }

  @Test
  void aGrantOnNoCreditIsGivenBack() {
    worker.grant("a", new Credit());

    assertThat(worker.results()).containsExactly("a NOT_STARTED");
    assertThat(worker.threads.pending()).isZero();
  }

  @Test
  void aStopFailsOnlyTheAttemptThatItNames() {
    worker.start("a");
    worker.start("b");

    worker.stop("a");
    worker.stop("unknown");
    worker.threads.runAll();

    assertThat(worker.results()).containsExactly("a FAILED", "b SUCCESS");
    assertThat(worker.closedLogs).contains("a: stopped by the scheduler");
  }

  @Test
  void aFailureAfterTheLeaseRanOutIsLostButASuccessStands() {
    worker.start("a");
    worker.start("b");
    worker.clock.advance(TestWorker.LEASE.plusNanos(1));

    worker.threads.runNext();
    worker.result = ActionResult.of(AttemptOutcome.FAILED, "exit 143");
    worker.threads.runNext();

    assertThat(worker.results()).containsExactly("a SUCCESS", "b LOST");
  }

  @Test
  void aDrainEndsAsSoonAsTheAttemptsHave() {
    worker.start("a");
    worker.clock.after(Duration.ofSeconds(5), worker.threads::runAll);

    worker.attempts.drain(Duration.ofSeconds(30));

    assertThat(worker.results()).containsExactly("a SUCCESS");
    assertThat(worker.clock.elapsed()).hasSeconds(5);
  }

  @Test
  void aDrainStopsWhatOutlastsItAsLost() {
    worker.start("a");
    worker.clock.after(Duration.ofSeconds(31), worker.threads::runAll);

    worker.attempts.drain(Duration.ofSeconds(30));

    assertThat(worker.results()).containsExactly("a LOST");
    assertThat(worker.onlyResult().getError()).contains("worker w was shut down");
  }

  @Test
  void aDrainRunsWhatIsGrantedSoonAndGivesBackWhatComesLater() {
    worker.attempts.obey(List.of(TestWorker.demand("a", 1, null), TestWorker.demand("b", 1, null)));
    Map<Integer, Credit> credits = new HashMap<>();
    worker.reports.sent().forEach(sent -> credits.put(sent.partition(), (Credit) sent.body()));
    worker.clock.after(
        Duration.ofSeconds(1), () -> worker.grant("a", credits.get(Topic.partitionOf("a", 3))));
    worker.clock.after(
        Duration.ofSeconds(3), () -> worker.grant("b", credits.get(Topic.partitionOf("b", 3))));
    worker.clock.after(Duration.ofSeconds(5), worker.threads::runAll);

    worker.attempts.drain(Duration.ofSeconds(30));

    assertThat(worker.results()).containsExactly("b NOT_STARTED", "a SUCCESS");
  }
}

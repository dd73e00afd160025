package dev.belfry.callbacks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.events.Callback;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.Delivery;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.schemas.Json;
import dev.belfry.worker.ActionResult;
import dev.belfry.worker.ManualExecutor;
import dev.belfry.worker.RecordedReports;
import dev.belfry.worker.VirtualClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class CallbackQueueTest {
  private final VirtualClock clock = new VirtualClock();
  private final RecordedReports reports = new RecordedReports();
  private final ManualExecutor threads = new ManualExecutor();
  private final Records records = new Records();
  private final List<String> ran = new ArrayList<>();
  private ActionResult result = ActionResult.of(AttemptOutcome.SUCCESS, null);
  private Runnable whileRunning = () -> {};
  private final CallbackQueue queue =
      new CallbackQueue(
          records,
          "default",
          reports,
          new Deliverer(
              (work, execution) -> {
                ran.add((String) Json.read(work.action()));
                whileRunning.run();
                return execution.stopReason().orElse(result);
              },
              line -> {}),
          Duration.ofSeconds(20),
          threads,
          clock);

  private void give(TopicPartition partition, String id, String action) {
    records.give(queue, partition, id, Records.event(id, Records.callback(0, action, "default")));
  }

  private void giveMany(int count, String action) {
    IntStream.range(0, count).forEach(number -> give(Records.FIRST, action + number, action));
  }

  /** Each as its callback's id, its outcome and its wait in milliseconds. */
  private List<String> reported() {
    return reports.of(DeliveryReport.class).stream()
        .map(
            report ->
                report.getDelivery().getCallbackId()
                    + " "
                    + report.getOutcome()
                    + " "
                    + report.getWaitMs())
        .toList();
  }

  @Test
  void aRecordIsDoneOnlyOnceTheReportsOfAllItsCallbacksAreConfirmed() {
    records.give(
        queue,
        Records.FIRST,
        "a1",
        Records.event(
            "a1", Records.callback(0, "x", "default"), Records.callback(1, "y", "default")));
    threads.runAll();
    assertThat(reported()).containsExactly("a1-0 SUCCESS 0", "a1-1 SUCCESS 0");

    reports.sent().get(1).written().complete(null);
    assertThat(records.done).isEmpty();
    reports.confirmAll();
    assertThat(records.done).containsExactly("a1");
  }

  @Test
  void aRecordWithNothingForThisQueueIsDoneAtOnce() {
    records.give(queue, Records.FIRST, "a1", Records.event("a1"));
    records.give(
        queue, Records.FIRST, "a2", Records.event("a2", Records.callback(0, "x", "other")));
    records.give(queue, Records.FIRST, "a3", null);

    assertThat(records.done).containsExactly("a1", "a2", "a3");
    assertThat(threads.pending()).isZero();
  }

  @Test
  void aRetryThatFailsIsReportedWithItsEventAndItsProgress() {
    result =
        new ActionResult(
            AttemptOutcome.FAILED,
            "busy",
            Map.of(),
            Map.of(),
            null,
            new ActionResult.Retry(false, Duration.ofSeconds(7), null, List.of("half")));
    Callback callback = Records.callback(0, "x", "default");
    records.give(
        queue, Records.FIRST, "a1", new Delivery("id", "{\"n\":1}", callback, 2, List.of()));
    threads.runAll();

    assertThat(reported()).containsExactly("id FAILED 7000");
    assertThat(reports.of(DeliveryReport.class).get(0).getDelivery())
        .isEqualTo(new Delivery("id", "{\"n\":1}", callback, 2, List.of("half")));
  }

  @Test
  void aCallbackThatBreaksOffIsStillReported() {
    whileRunning =
        () -> {
          throw new IllegalStateException("broken");
        };
    give(Records.FIRST, "a1", "x");
    threads.runAll();

    assertThat(reported()).containsExactly("a1-0 FAILED 0");
    assertThat(reports.of(DeliveryReport.class).get(0).getError())
        .contains("the worker failed", "broken");
  }

  @Test
  void oneActionRunsAtMostSixtyFourAtOnceAndHoldsUpNoOther() {
    giveMany(70, "x");
    assertThat(threads.pending()).isEqualTo(64);
    giveMany(1, "y");
    assertThat(threads.pending()).isEqualTo(65);

    threads.runAll();

    assertThat(ran).hasSize(71);
    assertThat(ran.indexOf("y")).isEqualTo(64);
  }

  @Test
  void whenAllThreadsAreTakenAFreedOneGoesToTheActionThatWaitedLongest() {
    giveMany(100, "x");
    IntStream.range(0, 7).forEach(number -> giveMany(64, "other" + number));
    giveMany(1, "y");
    assertThat(threads.pending()).isEqualTo(512);

    threads.runAll();

    assertThat(ran.subList(512, 514)).containsExactly("y", "x");
  }

  @Test
  void aReleaseHandsOverWhatWaitsAtOnceAndWhatRunsForAfterItsTimeout() {
    give(Records.SECOND, "running", "x");
    giveMany(63, "x");
    give(Records.SECOND, "waiting", "x");
    give(Records.FIRST, "staying", "x");

    queue.release(List.of(Records.SECOND));
    assertThat(reported())
        .containsExactly("waiting-0 HANDED_OVER 0", "running-0 HANDED_OVER 35000");

    threads.runAll();
    assertThat(reported())
        .contains("running-0 SUCCESS 0", "staying-0 SUCCESS 0")
        .doesNotContain("waiting-0 SUCCESS 0");
  }

  @Test
  void aReleaseWaitsForReportsToBeConfirmedButNotForEver() {
    give(Records.FIRST, "a1", "x");
    threads.runAll();
    queue.release(List.of(Records.FIRST));
    assertThat(clock.elapsed()).hasSeconds(10);

    clock.after(
        Duration.ofSeconds(2),
        () -> {
          reports.confirmAll();
          threads.runAll();
        });
    queue.release(List.of(Records.FIRST));

    assertThat(clock.elapsed()).hasSeconds(12);
    assertThat(records.done).containsExactly("a1");
  }

  @Test
  void anActionThatKeepsTheQueueFullForASecondIsPutOff() {
    giveMany(64 + 3999, "x");
    clock.advance(Duration.ofSeconds(5));
    queue.lookAfter();
    assertThat(queue.isFull()).isFalse();
    give(Records.FIRST, "last", "x");
    clock.advance(Duration.ofSeconds(1));
    queue.lookAfter();
    assertThat(queue.isFull()).isTrue();
    assertThat(reported()).isEmpty();

    clock.advance(Duration.ofNanos(1));
    queue.lookAfter();

    assertThat(queue.isFull()).isFalse();
    assertThat(reported()).hasSize(4000).allMatch(line -> line.endsWith(" HANDED_OVER 30000"));
  }

  @Test
  void aDrainHandsOverWhatWaitsAndLetsWhatRunsFinish() {
    giveMany(65, "x");
    clock.after(Duration.ofSeconds(3), threads::runAll);

    queue.drain();

    assertThat(reported()).hasSize(65).startsWith("x64-0 HANDED_OVER 0", "x0-0 SUCCESS 0");
    assertThat(clock.elapsed()).hasSeconds(3);
  }

  @Test
  void aCallbackThatOutlastsTheDrainIsStoppedAndHandedOver() {
    whileRunning = queue::drain;
    give(Records.FIRST, "a1", "x");
    threads.runAll();

    assertThat(reported()).containsExactly("a1-0 HANDED_OVER 0");
  }
}

package dev.belfry.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.belfry.client.Topic;
import dev.belfry.protocol.Heartbeat;
import dev.belfry.protocol.WorkerRole;
import dev.belfry.worker.Execution;
import dev.belfry.worker.RecordedReports;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class HeartbeatsTest {
  private final TestWorker worker = new TestWorker();
  private final Heartbeats heartbeats =
      new Heartbeats(
          new Heartbeat(
              TestWorker.ID,
              WorkerRole.TASKS,
              List.of("default"),
              2,
              0,
              List.of(),
              false,
              false,
              0L,
              null),
          worker.reports,
          worker.attempts,
          worker.clock);

  private void tickAfter(Duration time) {
    worker.clock.advance(time);
    heartbeats.tick();
  }

  private List<Heartbeat> beats() {
    return worker.reports.of(Heartbeat.class);
  }

  private Execution execution() {
    return worker.attempts.running().get(0).execution();
  }

  @Test
  void everyPartitionHearsOfTheWorkerAndOnlyOfItsOwnAttempts() {
    worker.start("a");
    worker.reports.clear();

    heartbeats.announceStart();

    assertThat(worker.reports.sent())
        .extracting(RecordedReports.Sent::partition)
        .containsExactly(0, 1, 2);
    assertThat(beats()).allMatch(beat -> beat.getBusy() == 1);
    assertThat(beats().get(Topic.partitionOf("a", 3)).getAttempts())
        .containsExactly(TestWorker.attempt("a"));
    assertThat(beats()).flatExtracting(Heartbeat::getAttempts).hasSize(1);
  }

  @Test
  void anIdleWorkerBeatsEveryFifteenSecondsAndABusyOneEightTimesInAGrant() {
    heartbeats.announceStart();
    tickAfter(Duration.ofMillis(14_999));
    assertThat(beats()).hasSize(3);
    tickAfter(Duration.ofMillis(1));
    assertThat(beats()).hasSize(6);

    worker.start("a");
    tickAfter(Duration.ofMillis(7499));
    assertThat(beats()).hasSize(6);
    tickAfter(Duration.ofMillis(1));
    assertThat(beats()).hasSize(9);
  }

  @Test
  void aLeaseThatRunsOutWithNoHeartbeatConfirmedStopsTheAttemptAsLost() {
    worker.start("a");
    tickAfter(TestWorker.LEASE);
    assertThat(execution().stopReason()).isEmpty();

    tickAfter(Duration.ofNanos(1));
    assertThat(execution().stopReason()).isPresent();
    assertThat(execution().hasLapsed()).isTrue();
    worker.threads.runAll();

    assertThat(worker.results()).containsExactly("a LOST");
    assertThat(worker.onlyResult().getError()).isEqualTo(Heartbeats.CUT_OFF);
  }

  @Test
  void aConfirmedHeartbeatRenewsTheLeaseFromWhenItWasSent() {
    worker.start("a");
    tickAfter(Duration.ofSeconds(10));
    worker.clock.advance(Duration.ofSeconds(20));
    worker.reports.confirmAll();

    tickAfter(TestWorker.LEASE.minusSeconds(20));
    assertThat(execution().stopReason()).isEmpty();
    assertThat(execution().hasLapsed()).isFalse();
    tickAfter(Duration.ofNanos(1));
    assertThat(execution().stopReason()).isPresent();
  }

  @Test
  void aHeartbeatToAnotherPartitionRenewsNothing() {
    worker.start("a");
    tickAfter(Duration.ofSeconds(10));
    worker.reports.sent().stream()
        .filter(sent -> sent.partition() != Topic.partitionOf("a", 3))
        .forEach(sent -> sent.written().complete(null));

    tickAfter(TestWorker.LEASE.minusSeconds(9));

    assertThat(execution().stopReason()).isPresent();
  }

  @Test
  void aWorkerSaysThatItDrainsAndThenThatItLeaves() {
    heartbeats.announceStart();
    heartbeats.announceDrain();
    heartbeats.announceLeaving();

    assertThat(List.of(beats().get(0), beats().get(3), beats().get(6)))
        .extracting(Heartbeat::getDraining, Heartbeat::getLeaving)
        .containsExactly(tuple(false, false), tuple(true, false), tuple(true, true));
  }

  @Test
  void aWorkerThatLeavesTellsEachPartitionWhichCreditsItWillNotUse() {
    heartbeats.announceStart();
    long number = worker.ask("a").getNumber();
    worker.reports.clear();

    heartbeats.announceLeaving();

    assertThat(beats().get(Topic.partitionOf("a", 3)).getUnansweredFrom()).isEqualTo(number);
    assertThat(beats()).filteredOn(beat -> beat.getUnansweredFrom() != null).hasSize(1);
  }

  @Test
  void aWorkerThatNeverStartedSaysNothingWhenItStops() {
    heartbeats.announceDrain();
    heartbeats.announceLeaving();

    assertThat(beats()).isEmpty();
  }
}

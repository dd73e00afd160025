package dev.belfry.scheduler.streams;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.junit.jupiter.api.Test;

class PaceTest {
  private long now = 1000;
  private final Pace pace = new Pace(() -> now);
  private final List<Long> commits = new ArrayList<>();

  private void workAt(long time) {
    now = time;
    pace.worked(() -> commits.add(now));
  }

  /** Returns how long a poll that found nothing took. */
  private long pollInVain() {
    long start = now;
    pace.poll(
        Duration.ofMillis(100),
        wait -> {
          now += wait.toMillis();
          return ConsumerRecords.empty();
        });
    return now - start;
  }

  @Test
  void aThreadCommitsAsSoonAsItHasNothingToReadAndThenRests() {
    workAt(1000);
    assertThat(pollInVain()).isZero();
    assertThat(pollInVain()).isEqualTo(500);
    assertThat(commits).containsExactly(1000L);
  }

  @Test
  void aBacklogIsCommittedTwiceASecondAndSoonerOnceSomeoneWaits() {
    LongStream.rangeClosed(1000, 1500).forEach(this::workAt);
    workAt(1510);
    pace.wroteAwaited();
    LongStream.rangeClosed(1511, 2000).forEach(this::workAt);
    assertThat(commits).containsExactly(1500L, 1570L);
  }

  @Test
  void reportsAreGatheredForAMomentButNotBeyondTheLimit() {
    IntStream.range(0, 3).forEach(report -> pace.reported());
    workAt(1000);
    assertThat(pollInVain()).isEqualTo(3);

    IntStream.range(0, 3).forEach(report -> pace.reported());
    workAt(2000);
    workAt(2058);
    assertThat(pollInVain()).isEqualTo(2);
    assertThat(commits).containsExactly(1003L, 2060L);
  }

  @Test
  void aTransactionWaitsAMomentForAMarkerUnlessSomeoneWaitsForIt() {
    workAt(1000);
    pace.sentMarker();
    assertThat(pollInVain()).isEqualTo(15);

    workAt(2000);
    pace.sentMarker();
    pace.wroteAwaited();
    assertThat(pollInVain()).isZero();
    assertThat(commits).containsExactly(1015L, 2000L);
  }

  @Test
  void aTimersWorkWaitsForNoReports() {
    IntStream.range(0, 3).forEach(report -> pace.reported());
    pace.woke();
    workAt(1000);
    assertThat(pollInVain()).isZero();
    assertThat(commits).containsExactly(1000L);
  }

  @Test
  void aPauseBetweenSlicesOfWakingIsNoReasonToCommit() {
    workAt(1000);
    pace.hasMoreToWake();
    pollInVain();
    assertThat(commits).isEmpty();
    pollInVain();
    assertThat(commits).containsExactly(1000L);
  }
}

package dev.belfry.callbacks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.callbacks.Backlog.Turn;
import dev.belfry.events.DagChanged;
import dev.belfry.protocol.Delivery;
import dev.belfry.schemas.Event;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;

class BacklogTest {
  private static final TopicPartition FIRST = new TopicPartition("events", 0);
  private static final TopicPartition SECOND = new TopicPartition("events", 1);

  private final Backlog backlog = new Backlog(0);

  private void add(String dag, long sequence, TopicPartition partition, int weight) {
    var event = new DagChanged();
    event.setDagId(dag);
    event.setSequence(sequence);
    backlog.add(new Backlog.Item(new Event(event), partition, weight, () -> {}));
  }

  private Turn expect(String turn, long now) {
    Turn next = backlog.next(now).orElseThrow();
    assertThat(
            next.item().event().dagId()
                + next.item().event().sequence()
                + " try "
                + attemptOf(next))
        .isEqualTo(turn);
    return next;
  }

  private static int attemptOf(Turn turn) {
    return turn.last() == null ? 1 : turn.last().delivery().getAttempt() + 1;
  }

  private void retryIn(Duration delay, Turn turn, long now) {
    var failed = new Delivery();
    failed.setAttempt(attemptOf(turn));
    backlog.retry(turn, new Subscription.Failure("down", delay, failed), now);
  }

  @Test
  void aFailureHoldsBackOnlyItsOwnDagWhichThenGoesOnInOrder() {
    add("a", 1, FIRST, 1);
    add("a", 2, FIRST, 1);
    add("b", 1, FIRST, 1);
    retryIn(Duration.ofNanos(100), expect("a1 try 1", 0), 0);
    backlog.finish(expect("b1 try 1", 1), 1);
    assertThat(backlog.next(99)).isEmpty();
    assertThat(backlog.untilRetry(99)).contains(Duration.ofNanos(1));

    add("a", 3, FIRST, 1);
    backlog.finish(expect("a1 try 2", 100), 100);
    backlog.finish(expect("a2 try 1", 100), 100);
    backlog.finish(expect("a3 try 1", 100), 100);
    assertThat(backlog.next(1000)).isEmpty();
  }

  @Test
  void aSlowFailureAndFreshEventsShareTheTime() {
    add("slow", 1, FIRST, 1);
    retryIn(Duration.ZERO, expect("slow1 try 1", 0), 50);
    LongStream.rangeClosed(1, 3).forEach(sequence -> add("b", sequence, FIRST, 1));

    retryIn(Duration.ZERO, expect("slow1 try 2", 50), 100);
    backlog.finish(expect("b1 try 1", 100), 149);
    backlog.finish(expect("b2 try 1", 149), 150);
    retryIn(Duration.ZERO, expect("slow1 try 3", 150), 200);
    backlog.finish(expect("b3 try 1", 200), 201);
    expect("slow1 try 4", 201);
  }

  @Test
  void aFewLargeEventsFillItUntilTheyAreFinishedOrTheirPartitionLeaves() {
    int megabyte =
        RecordHandler.weightOf(
            new ConsumerRecord<>(
                "events",
                0,
                0,
                0,
                TimestampType.CREATE_TIME,
                1,
                1 << 20,
                "a",
                new byte[0],
                new RecordHeaders(),
                Optional.empty()));
    LongStream.range(0, 38).forEach(sequence -> add("a", sequence, FIRST, megabyte));
    assertThat(backlog.isFull()).isFalse();
    add("b", 1, SECOND, megabyte);
    retryIn(Duration.ZERO, expect("a0 try 1", 0), 0);
    assertThat(backlog.isFull()).isTrue();
    backlog.finish(expect("a0 try 2", 0), 0);
    assertThat(backlog.isFull()).isFalse();

    add("a", 38, FIRST, megabyte);
    retryIn(Duration.ZERO, expect("a1 try 1", 0), 0);
    backlog.drop(List.of(FIRST));
    assertThat(backlog.isFull()).isFalse();
    backlog.finish(expect("b1 try 1", 0), 0);
    assertThat(backlog.next(0)).isEmpty();
  }
}

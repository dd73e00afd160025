package dev.belfry.schemas.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.schemas.Topic;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class PartitionMergeTest {
  private final Lane runs = new Lane(new TopicPartition("runs", 0));
  private final Lane tasks = new Lane(new TopicPartition("tasks", 0));
  private final PartitionMerge merge = new PartitionMerge(List.of(runs, tasks));

  private static void fetch(Lane lane, int... orders) {
    for (int order : orders) {
      var record =
          new ConsumerRecord<>(
              lane.partition.topic(), 0, lane.position++, Integer.toString(order), new byte[0]);
      record.headers().add(Topic.ORDER_HEADER, record.key().getBytes(UTF_8));
      lane.fetched.add(record);
    }
  }

  private static void bound(Lane lane, long end) {
    lane.committedEnd = end;
    lane.writtenEnd = end;
  }

  private List<String> takeAll() {
    return Stream.generate(merge::next)
        .takeWhile(Objects::nonNull)
        .map(lane -> merge.take(lane).key())
        .toList();
  }

  @Test
  void nothingIsPassedOnUntilEveryTopicHasBeenHeard() {
    bound(runs, 2);
    bound(tasks, 2);
    fetch(runs, 2, 4);
    assertThat(takeAll()).isEmpty();
    fetch(tasks, 1, 3);
    assertThat(takeAll()).containsExactly("1", "2", "3", "4");
  }

  @Test
  void aCommitThatShowsOnOneTopicFirstWaitsForTheOther() {
    bound(runs, 1);
    fetch(runs, 1, 3);
    assertThat(takeAll()).containsExactly("1");
    assertThat(merge.needsNewBounds()).isTrue();
    fetch(tasks, 2);
    assertThat(takeAll()).containsExactly("2", "3");
  }

  @Test
  void aGapThatRetentionOrAFilterLeftIsPassedOnceTheBoundsShowIt() {
    fetch(runs, 9);
    assertThat(takeAll()).isEmpty();
    bound(runs, 1);
    assertThat(takeAll()).containsExactly("9");
  }
}

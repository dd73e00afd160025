package dev.belfry.client.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.Topic;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class PartitionMergeTest {
  private final EventBuffer runs = new EventBuffer(new TopicPartition("runs", 0));
  private final EventBuffer tasks = new EventBuffer(new TopicPartition("tasks", 0));
  private final PartitionMerge merge = new PartitionMerge(List.of(runs, tasks));

  private static void fetch(EventBuffer buffer, int... orders) {
    for (int order : orders) {
      var record =
          new ConsumerRecord<>(
              buffer.partition.topic(), 0, buffer.position++, Integer.toString(order), new byte[0]);
      record.headers().add(Topic.ORDER_HEADER, record.key().getBytes(UTF_8));
      buffer.fetched.add(record);
    }
  }

  private static void bound(EventBuffer buffer, long end) {
    buffer.committedEnd = end;
    buffer.writtenEnd = end;
  }

  private List<String> takeAll() {
    return Stream.generate(merge::next)
        .takeWhile(Objects::nonNull)
        .map(buffer -> merge.take(buffer).key())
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

package dev.belfry.client.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.client.Topic;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** One partition of one event topic, as far as it has been fetched. */
final class EventBuffer {
  final TopicPartition partition;
  final Deque<ConsumerRecord<String, byte[]>> fetched = new ArrayDeque<>();

  /** The offset after the last one fetched. */
  long position;

  /** Where the committed records ended when the bounds were last taken. */
  long committedEnd;

  /** Where all records ended just after that, open transactions included. */
  long writtenEnd;

  private @Nullable ConsumerRecord<String, byte[]> parsed;
  private long order;

  EventBuffer(TopicPartition partition) {
    this.partition = partition;
  }

  /** The place of the next record among all the events of this partition number. */
  long nextOrder() {
    if (parsed != fetched.getFirst()) {
      parsed = fetched.getFirst();
      Header header = parsed.headers().lastHeader(Topic.ORDER_HEADER);
      order = header == null ? 0 : Long.parseLong(new String(header.value(), UTF_8));
    }
    return order;
  }

  long nextOffset() {
    return fetched.isEmpty() ? position : fetched.getFirst().offset();
  }
}

package dev.belfry.client.history;

import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Puts the events of one scheduler partition, spread over several topics, back in the order of
 * their writing.
 */
final class PartitionMerge {
  private final List<EventBuffer> buffers;
  private long expected = -1;

  PartitionMerge(List<EventBuffer> buffers) {
    this.buffers = buffers;
  }

  /** The buffer whose first record comes next, or null until more has been fetched. */
  @Nullable EventBuffer next() {
    EventBuffer first = null;
    long firstOrder = Long.MAX_VALUE;
    boolean allHeard = true;
    for (EventBuffer buffer : buffers) {
      if (buffer.fetched.isEmpty()) {
        allHeard &= buffer.position >= buffer.writtenEnd;
      } else if (buffer.nextOrder() < firstOrder) {
        first = buffer;
        firstOrder = buffer.nextOrder();
      }
    }
    // A commit shows on its topics one after another. So a record that does not follow the last
    // must wait until every topic has been read past all that was written before that commit.
    return first != null && (firstOrder == expected || (allHeard && !isPastBounds()))
        ? first
        : null;
  }

  ConsumerRecord<String, byte[]> take(EventBuffer buffer) {
    expected = buffer.nextOrder() + 1;
    return buffer.fetched.removeFirst();
  }

  /** Whether all that was committed when the bounds were taken has been passed on. */
  boolean isPastBounds() {
    for (EventBuffer buffer : buffers) {
      if (buffer.nextOffset() < buffer.committedEnd) {
        return false;
      }
    }
    return true;
  }

  boolean needsNewBounds() {
    return isPastBounds()
        && next() == null
        && buffers.stream().anyMatch(buffer -> !buffer.fetched.isEmpty());
  }
}

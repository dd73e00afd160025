package dev.belfry.schemas.history;

import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Puts the events of one scheduler partition, spread over several topics, back in the order of
 * their writing.
 */
final class PartitionMerge {
  private final List<Lane> lanes;
  private long expected = -1;

  PartitionMerge(List<Lane> lanes) {
    this.lanes = lanes;
  }

  /** The lane whose first record comes next, or null until more has been fetched. */
  @Nullable Lane next() {
    Lane first = null;
    long firstOrder = Long.MAX_VALUE;
    boolean allHeard = true;
    for (Lane lane : lanes) {
      if (lane.fetched.isEmpty()) {
        allHeard &= lane.position >= lane.writtenEnd;
      } else if (lane.nextOrder() < firstOrder) {
        first = lane;
        firstOrder = lane.nextOrder();
      }
    }
    // A commit shows on its topics one after another. So a record that does not follow the last
    // must wait until every topic has been read past all that was written before that commit.
    return first != null && (firstOrder == expected || (allHeard && !isPastBounds()))
        ? first
        : null;
  }

  ConsumerRecord<String, byte[]> take(Lane lane) {
    expected = lane.nextOrder() + 1;
    return lane.fetched.removeFirst();
  }

  /** Whether all that was committed when the bounds were taken has been passed on. */
  boolean isPastBounds() {
    for (Lane lane : lanes) {
      if (lane.nextOffset() < lane.committedEnd) {
        return false;
      }
    }
    return true;
  }

  boolean needsNewBounds() {
    return isPastBounds()
        && next() == null
        && lanes.stream().anyMatch(lane -> !lane.fetched.isEmpty());
  }
}

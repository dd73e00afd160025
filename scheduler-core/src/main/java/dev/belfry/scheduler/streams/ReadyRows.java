package dev.belfry.scheduler.streams;

import dev.belfry.scheduler.dispatch.ReadyIndex;
import dev.belfry.scheduler.engine.state.RowCodec;
import dev.belfry.state.ReadyRow;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stores a partition's {@link ReadyIndex}, so that a new owner hands out its tasks at once and in
 * order.
 */
final class ReadyRows implements ReadyIndex.Observer {
  private static final Logger LOG = LoggerFactory.getLogger(ReadyRows.class);
  private static final String PREFIX = "ready/";

  private record Change(@Nullable ReadyRow stored, @Nullable ReadyRow current) {}

  private final PartitionRows rows;
  private final RowCodec codec;
  private final Map<String, Change> changes = new HashMap<>();

  ReadyRows(PartitionRows rows, RowCodec codec) {
    this.rows = rows;
    this.codec = codec;
  }

  ReadyIndex load() {
    var index = new ReadyIndex(this);
    rows.forEachOwn(
        PREFIX,
        (key, bytes) -> {
          int slash = key.lastIndexOf('/');
          try {
            index.restore(
                key.substring(0, slash),
                key.substring(slash + 1),
                codec.decode(ReadyRow.class, bytes));
          } catch (SerializationException e) {
            LOG.warn(
                "The tasks of {} are off their queues until their run's next step: {}",
                key,
                e.getMessage());
            changes.put(key, new Change(new ReadyRow(), null));
          }
        });
    return index;
  }

  @Override
  public void changed(
      String owner, String runKey, @Nullable ReadyRow before, @Nullable ReadyRow after) {
    changes.merge(
        owner + "/" + runKey,
        new Change(before, after),
        (first, last) -> new Change(first.stored(), last.current()));
  }

  /** A task that has been queued and granted since the last call costs no write. */
  void store() {
    changes.forEach(
        (key, change) -> {
          ReadyRow entry = change.current();
          if (!Objects.equals(change.stored(), entry)) {
            rows.put(PartitionRows.OWN + PREFIX + key, entry == null ? null : codec.encode(entry));
          }
        });
    changes.clear();
  }
}

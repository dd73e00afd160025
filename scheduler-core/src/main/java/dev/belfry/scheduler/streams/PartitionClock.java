package dev.belfry.scheduler.streams;

import dev.belfry.model.text.Durations;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The time, with the sum of the jumps that a partition has been through, in this process and in
 * those that had it before.
 */
final class PartitionClock {
  private static final Logger LOG = LoggerFactory.getLogger(PartitionClock.class);
  private static final String KEY = PartitionRows.OWN + "clock";

  record Reading(Instant now, long shiftMillis) {}

  private final PartitionRows rows;

  private final SteadyTime process;

  /** What to add to this process's jumps. */
  private final long inherited;

  private Reading stored;

  PartitionClock(PartitionRows rows, int partition, SteadyTime process) {
    this.process = process;
    this.rows = rows;
    byte[] bytes = rows.get(KEY);
    stored =
        bytes == null
            ? new Reading(Instant.EPOCH, 0)
            : new Reading(
                Instant.ofEpochMilli(ByteBuffer.wrap(bytes).getLong(0)),
                ByteBuffer.wrap(bytes).getLong(Long.BYTES));
    SteadyTime.Reading time = process.read();
    Duration back = Duration.between(time.wall(), stored.now());
    boolean wentBack = back.toMillis() >= SteadyTime.MIN_JUMP_MILLIS;
    if (wentBack) {
      LOG.warn(
          "The clock has gone back by at least {} since partition {} last ran. `belfry why DAG` names any slots that were used up",
          Durations.format(back.truncatedTo(ChronoUnit.SECONDS)),
          partition);
    }
    inherited = stored.shiftMillis() - time.jumpedMillis() - (wentBack ? back.toMillis() : 0);
  }

  Reading read() {
    SteadyTime.Reading time = process.read();
    return new Reading(time.wall(), inherited + time.jumpedMillis());
  }

  /** To be called with each step, so that it commits with the rows that rest on it. */
  void store() {
    Reading time = read();
    if (time.shiftMillis() != stored.shiftMillis()
        || Duration.between(stored.now(), time.now()).toMillis() >= SteadyTime.MIN_JUMP_MILLIS) {
      rows.put(
          KEY,
          ByteBuffer.allocate(2 * Long.BYTES)
              .putLong(time.now().toEpochMilli())
              .putLong(time.shiftMillis())
              .array());
      stored = time;
    }
  }
}

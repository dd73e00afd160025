package dev.belfry.scheduler.engine.state;

import dev.belfry.protocol.Watch;
import dev.belfry.protocol.WatchAnswer;
import dev.belfry.state.WatchRow;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;

/** Another DAG's watch on this one, with the answer that it was last given. */
public final class StoredWatch {
  final String key;
  private final WatchRow row;

  StoredWatch(String key, WatchRow row) {
    this.key = key;
    this.row = row;
  }

  public Watch watch() {
    return row.getWatch();
  }

  /** The slots up to this time are known to have succeeded, and need not be looked at again. */
  public Optional<Instant> metThrough() {
    return Optional.ofNullable(row.getMetThrough());
  }

  public void noteMetThrough(Instant time) {
    row.setMetThrough(time);
  }

  /** Returns whether it differs from the last answer. */
  public boolean noteAnswer(WatchAnswer answer) {
    boolean differs = !Objects.equals(answer, row.getAnswer());
    row.setAnswer(answer);
    return differs;
  }
}

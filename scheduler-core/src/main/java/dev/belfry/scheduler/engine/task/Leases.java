package dev.belfry.scheduler.engine.task;

import dev.belfry.model.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * How long an attempt may go without being heard of.
 *
 * @param upSince when the scheduler last came back from being away, or the DAG from being set aside
 */
public record Leases(Duration length, Instant now, Instant upSince) {
  private static final Duration MAX_GRACE = Duration.ofMinutes(1);

  /** The end of a lease that is granted or renewed now. */
  public Instant renewedEnd() {
    return now.plus(length);
  }

  /**
   * What kept the scheduler away may have kept workers from reporting. So no lease runs out until a
   * while after its return. This is empty once that has passed.
   */
  Optional<Instant> graceEnd() {
    return Optional.of(upSince.plus(Durations.shorter(length, MAX_GRACE))).filter(now::isBefore);
  }
}

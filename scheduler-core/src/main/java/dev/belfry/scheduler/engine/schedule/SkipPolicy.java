package dev.belfry.scheduler.engine.schedule;

import dev.belfry.events.TimeRange;
import dev.belfry.model.text.Times;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.SkipLedger;
import dev.belfry.scheduler.engine.state.SlotPosition;
import dev.belfry.scheduler.engine.state.Version;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Which waiting slots get no run, by {@code catchup} and {@code max_lateness}. */
public final class SkipPolicy {
  /**
   * The newest slots of a backlog may have been backfilled. The search back for one that has no run
   * stops after so many, since a run that old would be pointless.
   */
  private static final int MAX_BACKFILLED_PASSED = 1000;

  private final Instant now;
  private final Runs runs;
  private final SlotPosition position;
  private final SkipLedger ledger;

  public SkipPolicy(Instant now, Runs runs, SlotPosition position, SkipLedger ledger) {
    this.now = now;
    this.runs = runs;
    this.position = position;
    this.ledger = ledger;
  }

  /** The time up to which slots are to be skipped. Empty if the oldest waiting one gets its run. */
  Optional<Instant> lastToSkip(Version version, Instant oldest, Instant due) {
    Duration lateness = version.scheduling().maxLateness();
    Optional<Instant> tooLate =
        lateness != null && due.plus(lateness).isBefore(now)
            ? version
                .newestSlotDueBy(now.minus(lateness).minusMillis(1))
                .map(slot -> Times.later(slot, oldest))
                .or(() -> Optional.of(oldest))
            : Optional.empty();
    boolean overtaken =
        !version.scheduling().catchup()
            && position
                .slotAfter(oldest)
                .filter(next -> !version.schedule().runAfter(next).isAfter(now))
                .isPresent();
    return Stream.concat(
            tooLate.stream(), overtaken ? beforeNewest(version).stream() : Stream.empty())
        .filter(last -> !last.isBefore(oldest))
        .max(Comparator.naturalOrder());
  }

  /** The instant before the newest due slot that is still unaccounted for. */
  private Optional<Instant> beforeNewest(Version version) {
    Optional<Instant> newest = version.newestSlotDueBy(now);
    for (int passed = 0; newest.isPresent() && passed < MAX_BACKFILLED_PASSED; passed++) {
      Instant slot = newest.get();
      Optional<TimeRange> excluded = ledger.exclusionAround(slot);
      if (!slot.isAfter(position.after()) || (excluded.isEmpty() && runs.ofSlot(slot).isEmpty())) {
        return Optional.of(slot.minusMillis(1));
      }
      newest = version.schedule().previous(excluded.map(TimeRange::getStart).orElse(slot));
    }
    return newest;
  }
}

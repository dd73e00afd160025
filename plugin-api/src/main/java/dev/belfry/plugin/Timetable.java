package dev.belfry.plugin;

import java.time.ZonedDateTime;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * When a DAG runs. It answers three questions, and only the first needs code. Start and end dates,
 * catch-up and backfill are the scheduler's job.
 *
 * <p>Answers must depend on the arguments and the configuration alone, and come within 10 ms. The
 * scheduler asks about the past as well as the future, and in any order.
 */
@FunctionalInterface
public interface Timetable extends Plugin {
  /**
   * Which slot comes strictly after this time? A slot's time is its run's logical date.
   *
   * @param after a time in the DAG's zone
   * @return empty if there is no later slot
   */
  Optional<ZonedDateTime> nextSlot(ZonedDateTime after);

  /** When may that slot start at the earliest? By default, at its own time. */
  default ZonedDateTime runAfter(Slot slot) {
    return slot.time();
  }

  /** What context does its run get? By default, the data from the slot before to this one. */
  default RunContext context(Slot slot) {
    return new RunContext(slot.previous().orElse(slot.time()), slot.time(), Map.of());
  }

  /**
   * Takes the {@code config} of a document's schedule. It is called once on a new instance.
   *
   * @throws IllegalArgumentException to reject the document with this message
   */
  default void configure(Map<String, @Nullable Object> config) {
    if (!config.isEmpty()) {
      throw new IllegalArgumentException("it takes no config");
    }
  }
}

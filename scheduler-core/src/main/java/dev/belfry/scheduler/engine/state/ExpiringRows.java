package dev.belfry.scheduler.engine.state;

import dev.belfry.state.PointerRow;
import java.time.Duration;
import java.time.Instant;
import org.apache.avro.specific.SpecificRecord;

/**
 * Rows that are kept for a week by an owner that has no timers. Each new one makes room by deleting
 * some that are over.
 */
record ExpiringRows(Table table, Instant now) {
  static final Duration SPAN = Duration.ofDays(7);
  private static final int MAX_FORGOTTEN = 20;

  void keep(String key, SpecificRecord row) {
    table
        .range(
            Keys.TIMERS, Keys.TIMERS + Keys.sortable(now), false, MAX_FORGOTTEN, PointerRow.class)
        .forEach(
            (expiry, pointer) -> {
              table.delete(expiry);
              table.delete(pointer.getTo());
            });
    table.put(key, row);
    table.put(Keys.byDate(Keys.TIMERS, now.plus(SPAN), key), new PointerRow(key));
  }
}

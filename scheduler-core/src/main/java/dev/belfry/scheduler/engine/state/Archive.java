package dev.belfry.scheduler.engine.state;

import dev.belfry.events.TimeRange;
import dev.belfry.model.text.Times;
import dev.belfry.state.DagRow;
import dev.belfry.state.SkippedRow;
import java.time.Instant;
import java.util.Optional;

/** Counts a DAG's archived runs, and knows which slots may have lost theirs. */
public final class Archive {
  private static final int MAX_SKIPS_DROPPED = 200;

  private final Table table;
  private final DagRow head;
  private final Runs runs;

  Archive(Table table, DagRow head, Runs runs) {
    this.table = table;
    this.head = head;
    this.runs = runs;
  }

  /** Returns how many archived runs its chain has now. */
  public long add(Run run) {
    return head.getShrunkRuns().merge(run.key().chain().prefix, 1L, Long::sum);
  }

  public void remove(Run run) {
    runs.removeArchived(run.row);
  }

  /** The slots whose runs may have been forgotten. */
  public Optional<TimeRange> forgotten() {
    return Optional.ofNullable(head.getForgotten());
  }

  /** Whether a slot that has no run may have had one. */
  public boolean hasForgotten(Instant slot) {
    return head.getForgotten() != null && TimeRanges.contains(head.getForgotten(), slot);
  }

  /** Widens the forgotten range to this slot, and drops the record of the skips within it. */
  public void forget(Instant slot) {
    TimeRange range = forgotten().orElse(new TimeRange(slot, slot));
    head.setForgotten(
        new TimeRange(Times.earlier(range.getStart(), slot), Times.later(range.getEnd(), slot)));
    table
        .range(
            Keys.SKIPPED + Keys.sortable(range.getStart()),
            Keys.SKIPPED + Keys.sortable(slot),
            false,
            MAX_SKIPS_DROPPED,
            SkippedRow.class)
        .forEach(
            (key, skipped) -> {
              if (hasForgotten(skipped.getLast())) {
                table.delete(key);
              }
            });
  }
}

package dev.belfry.scheduler.engine.state;

import static java.util.Comparator.comparing;

import dev.belfry.events.SkipCause;
import dev.belfry.events.TimeRange;
import dev.belfry.model.text.Times;
import dev.belfry.state.Exclusion;
import dev.belfry.state.Hold;
import dev.belfry.state.SkippedRow;
import dev.belfry.state.SlotCursor;
import dev.belfry.state.Tally;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The slots that a DAG has skipped, those that it is still counting, and what held them back. */
public final class SkipLedger {
  private static final int MAX_CAUSES = 32;

  /** Skipped slots that have been counted, and not yet reported. */
  public record Count(long slots, Instant first, Instant last, SkipCause cause) {}

  /**
   * The waiting slots of a version in (after, through], which an edit has taken out of the
   * schedule. They are still to be reported.
   */
  public record Excluded(
      int version, Instant after, Instant through, SkipCause cause, @Nullable Count soFar) {}

  private final Table table;
  private final SlotCursor cursor;
  private final Versions versions;

  SkipLedger(Table table, SlotCursor cursor, Versions versions) {
    this.table = table;
    this.cursor = cursor;
    this.versions = versions;
  }

  /** Notes what held back the slots that fell due by a time, unless an earlier note covers them. */
  public void noteCause(SkipCause cause, Instant through) {
    List<Hold> holds = cursor.getHolds();
    Instant due = cursor.getNextDue();
    Hold last = holds.isEmpty() ? null : holds.get(holds.size() - 1);
    if (due == null
        || through.isBefore(due)
        || (last != null && !through.isAfter(last.getThrough()))) {
      return;
    }
    if (last != null && (last.getCause() == cause || holds.size() == MAX_CAUSES)) {
      last.setThrough(through);
    } else {
      holds.add(new Hold(cause, through));
    }
    holds.removeIf(hold -> hold.getThrough().isBefore(due));
  }

  public Optional<SkipCause> causeAt(Instant due) {
    return cursor.getHolds().stream()
        .filter(hold -> !hold.getThrough().isBefore(due))
        .findFirst()
        .map(Hold::getCause);
  }

  public void forgetCauses() {
    cursor.getHolds().clear();
  }

  /** The count that is under way on the current version. */
  public @Nullable Count count() {
    return countOf(cursor.getTally());
  }

  public void noteCount(@Nullable Count count) {
    cursor.setTally(tallyOf(count));
  }

  /** Turns the count that is under way into an exclusion, to be reported by that version. */
  public void leaveCountTo(Version version) {
    Tally tally = cursor.getTally();
    if (tally != null) {
      addExclusion(
          new Exclusion(
              version.number, cursor.getAfter(), cursor.getAfter(), tally.getCause(), tally));
      cursor.setTally(null);
    }
  }

  /**
   * Takes a version's slots in (after, through] out of the schedule, leaving out any that are
   * excluded already.
   */
  public void exclude(Version version, Instant after, Instant through, SkipCause cause) {
    Instant from = after;
    for (TimeRange done : List.copyOf(cursor.getExcluded())) {
      excludeNew(version, from, Times.earlier(through, done.getStart().minusMillis(1)), cause);
      from = Times.later(from, done.getEnd());
    }
    excludeNew(version, from, through, cause);
    cursor.getExcluded().sort(comparing(TimeRange::getStart));
  }

  private void excludeNew(Version version, Instant after, Instant through, SkipCause cause) {
    if (through.isAfter(after)) {
      addExclusion(new Exclusion(version.number, after, through, cause, null));
      cursor.getExcluded().add(new TimeRange(after.plusMillis(1), through));
    }
  }

  private void addExclusion(Exclusion exclusion) {
    versions.retain(exclusion.getVersion());
    cursor.getExclusions().add(exclusion);
  }

  /** The range around this slot that an edit has taken out of the schedule, if one has. */
  public Optional<TimeRange> exclusionAround(Instant slot) {
    return TimeRanges.containing(cursor.getExcluded(), slot);
  }

  public boolean hasUnreported() {
    return !cursor.getExclusions().isEmpty() || cursor.getTally() != null;
  }

  public Optional<Excluded> firstExclusion() {
    return cursor.getExclusions().stream()
        .findFirst()
        .map(
            row ->
                new Excluded(
                    row.getVersion(),
                    row.getAfter(),
                    row.getThrough(),
                    row.getCause(),
                    countOf(row.getTally())));
  }

  public void advanceFirstExclusion(Instant through, @Nullable Count soFar) {
    cursor.getExclusions().get(0).setAfter(through);
    cursor.getExclusions().get(0).setTally(tallyOf(soFar));
  }

  /**
   * Drops the first exclusion, whose slots have all been counted.
   *
   * @param report runs while the exclusion's version is still stored
   */
  public void closeFirstExclusion(Runnable report) {
    int version = cursor.getExclusions().remove(0).getVersion();
    report.run();
    versions.release(version);
  }

  public void noteReported(Count count) {
    table.put(
        Keys.SKIPPED + Keys.sortable(count.first()), new SkippedRow(count.first(), count.last()));
  }

  /** Whether a slot without a run has been, or is about to be, reported as skipped. */
  public boolean isSkipped(Instant slot) {
    Tally tally = cursor.getTally();
    return (tally != null
            && TimeRanges.contains(new TimeRange(tally.getFirst(), tally.getLast()), slot))
        || exclusionAround(slot).isPresent()
        || table
            .last(Keys.SKIPPED, Keys.SKIPPED + Keys.sortable(slot.plusMillis(1)), SkippedRow.class)
            .filter(row -> !slot.isAfter(row.getLast()))
            .isPresent();
  }

  private static @Nullable Count countOf(@Nullable Tally tally) {
    return tally == null
        ? null
        : new Count(tally.getCount(), tally.getFirst(), tally.getLast(), tally.getCause());
  }

  private static @Nullable Tally tallyOf(@Nullable Count count) {
    return count == null
        ? null
        : new Tally(count.slots(), count.first(), count.last(), count.cause());
  }
}

package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.events.TimeRange;
import dev.belfry.model.text.Times;
import dev.belfry.state.DagRow;
import dev.belfry.state.SlotCursor;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How far a DAG has come through its slots, and when it must look at them again. */
public final class SlotPosition {
  private final DagRow head;
  private final SlotCursor cursor;
  private final Versions versions;

  SlotPosition(DagRow head, Versions versions) {
    this.head = head;
    this.cursor = head.getSlots();
    this.versions = versions;
  }

  static SlotCursor newCursor(Instant now) {
    var cursor = new SlotCursor();
    cursor.setAfter(now);
    cursor.setHolds(new ArrayList<>());
    cursor.setExclusions(new ArrayList<>());
    cursor.setExcluded(new ArrayList<>());
    cursor.setDeadlinesRaised(new ArrayList<>());
    return cursor;
  }

  /** No slot up to this time will get a scheduled run. */
  public Instant after() {
    return cursor.getAfter();
  }

  /** The same, or just before that version's {@code start_date} if that is later. */
  public Instant lowerBound(Version version) {
    Instant start = version.scheduling().startDate();
    return start == null ? after() : Times.later(after(), start.minusMillis(1));
  }

  /** The newest slot that has had its run or has been skipped. */
  public Optional<Instant> lastAccounted() {
    return Optional.ofNullable(cursor.getLastAccounted());
  }

  /**
   * The next slot of the current version that no exclusion covers. It may have a backfill's run.
   */
  public Optional<Instant> slotAfter(Instant time) {
    Optional<Instant> slot = versions.current().slotAfter(time);
    for (TimeRange range : cursor.getExcluded()) {
      if (slot.isPresent() && TimeRanges.contains(range, slot.get())) {
        slot = versions.current().slotAfter(range.getEnd());
      }
    }
    return slot;
  }

  /** The oldest slot that is still to be accounted for. */
  public Optional<Instant> nextSlot() {
    return slotAfter(lowerBound(versions.current()));
  }

  /** Moves the position without accounting for any slot. */
  public void moveTo(Instant after) {
    cursor.setAfter(after);
  }

  /** Notes that all slots up to this one have had their run or have been skipped. */
  public void accountThrough(Instant slot) {
    cursor.setAfter(slot);
    cursor.setLastAccounted(slot);
    head.setUsedUp(null);
    cursor.getExcluded().removeIf(range -> !range.getEnd().isAfter(slot));
    cursor.getDeadlinesRaised().removeIf(range -> !range.getEnd().isAfter(slot));
  }

  /** When the next slot is or was due. */
  public @Nullable Instant nextDue() {
    return cursor.getNextDue();
  }

  public void noteNextDue(@Nullable Instant due) {
    cursor.setNextDue(due);
  }

  public boolean needsCheckBy(Instant time) {
    return cursor.getCheckAt() != null && !cursor.getCheckAt().isAfter(time);
  }

  /** Null stands for never. */
  public void checkAt(@Nullable Instant time) {
    cursor.setCheckAt(time);
  }

  /**
   * A command and a slot may fall on the same instant. Slots are looked at only on a wake, so that
   * the command comes first.
   */
  public void checkBy(Instant time) {
    checkAt(Times.earlier(time, requireNonNullElse(cursor.getCheckAt(), time)));
  }

  /** Whether a slot is due, and {@code max_active_runs} keeps it from getting a run. */
  public boolean isWaitingForRoom() {
    return cursor.getWaitingForRoom();
  }

  public void noteWaitingForRoom(boolean waiting) {
    cursor.setWaitingForRoom(waiting);
  }

  public Optional<Instant> resumedAt() {
    return Optional.ofNullable(cursor.getResumedAt());
  }

  public void noteResumed(Instant now) {
    cursor.setResumedAt(now);
    cursor.setWaitingForRoom(false);
  }

  /** The slots that were run or skipped while the clock was ahead. */
  public Optional<TimeRange> usedUp() {
    return Optional.ofNullable(head.getUsedUp());
  }

  public void noteUsedUp(@Nullable TimeRange slots) {
    head.setUsedUp(slots);
  }

  /** Whether this slot missed its deadline while it had no run. */
  public boolean wasDeadlineRaised(Instant slot) {
    return TimeRanges.containing(cursor.getDeadlinesRaised(), slot).isPresent();
  }

  /** The newest slot that has missed its deadline while it had no run. */
  public Optional<Instant> lastDeadlineRaised() {
    return lastRaised().map(TimeRange::getEnd);
  }

  public void noteDeadlineRaised(Instant slot) {
    lastRaised()
        .filter(last -> slotAfter(last.getEnd()).equals(Optional.of(slot)))
        .ifPresentOrElse(
            last -> last.setEnd(slot),
            () -> cursor.getDeadlinesRaised().add(new TimeRange(slot, slot)));
  }

  private Optional<TimeRange> lastRaised() {
    List<TimeRange> raised = cursor.getDeadlinesRaised();
    return raised.isEmpty() ? Optional.empty() : Optional.of(raised.get(raised.size() - 1));
  }
}

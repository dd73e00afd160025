package dev.belfry.scheduler.engine.alerts;

import dev.belfry.model.text.Times;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.model.timetable.Schedule;
import dev.belfry.scheduler.engine.schedule.ScheduleObserver;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.DagTimer;
import dev.belfry.scheduler.engine.state.Outbox;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.SlotPosition;
import dev.belfry.scheduler.engine.state.Version;
import dev.belfry.scheduler.engine.state.Versions;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** The deadlines of slots that {@code max_active_runs} keeps from getting a run. */
public final class SlotDeadlines implements ScheduleObserver {
  private final Instant now;
  private final DagState dag;
  private final Versions versions;
  private final Runs runs;
  private final SlotPosition position;
  private final Outbox outbox;
  private final AlertEvents events;

  public SlotDeadlines(
      Instant now,
      DagState dag,
      Versions versions,
      Runs runs,
      SlotPosition position,
      Outbox outbox,
      AlertEvents events) {
    this.now = now;
    this.dag = dag;
    this.versions = versions;
    this.runs = runs;
    this.position = position;
    this.outbox = outbox;
    this.events = events;
  }

  @Override
  public void slotIsWaiting() {
    Duration limit = versions.current().dag.timeliness().deadline();
    if (limit != null) {
      next(limit).ifPresent(slot -> dag.timers().set(DagTimer.SLOT_DEADLINE, dueOf(slot, limit)));
    }
  }

  @Override
  public void noSlotIsWaiting() {
    dag.timers().cancel(DagTimer.SLOT_DEADLINE);
  }

  public void raiseDue() {
    Version version = versions.current();
    Duration limit = version.dag.timeliness().deadline();
    if (limit == null || !dag.isScheduling() || !position.isWaitingForRoom()) {
      return;
    }
    for (int passed = 0; passed < version.lookupsPerStep() && outbox.hasBudget(); passed++) {
      Instant slot = next(limit).filter(found -> !dueOf(found, limit).isAfter(now)).orElse(null);
      if (slot == null) {
        break;
      }
      if (runs.ofSlot(slot).isEmpty()) {
        events.slotMissedDeadline(PlannedSlot.of(version.schedule(), slot), limit);
      }
      position.noteDeadlineRaised(slot);
    }
    slotIsWaiting();
  }

  /**
   * It leaves out slots due before the first publication, and those whose deadline passed in a
   * pause.
   */
  private Optional<Instant> next(Duration limit) {
    Schedule schedule = versions.current().schedule();
    Instant published = dag.firstPublishedAt();
    Instant earliestDue =
        position
            .resumedAt()
            .map(resumed -> Times.later(published, resumed.minus(limit)))
            .orElse(published);
    Instant after =
        Times.later(
            position.lowerBound(versions.current()),
            position.lastDeadlineRaised().orElse(Instant.MIN));
    Instant slot = position.slotAfter(after).orElse(null);
    if (slot == null || !schedule.runAfter(slot).isBefore(earliestDue)) {
      return Optional.ofNullable(slot);
    }
    Instant lastTooEarly = schedule.newestDueBy(earliestDue.minusMillis(1)).orElse(slot);
    return position.slotAfter(Times.later(slot, lastTooEarly));
  }

  private Instant dueOf(Instant slot, Duration limit) {
    return versions.current().schedule().runAfter(slot).plus(limit);
  }
}

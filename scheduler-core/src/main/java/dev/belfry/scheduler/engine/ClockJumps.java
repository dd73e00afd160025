package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.events.TimeRange;
import dev.belfry.model.text.Times;
import dev.belfry.state.DagRow;
import dev.belfry.state.SlotCursor;
import dev.belfry.state.TaskRow;
import dev.belfry.state.TimerKind;
import dev.belfry.state.TimerRow;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Allows for a jump of the clock. What counts from an event, such as an SLA or a lease, moves with
 * the clock and so keeps its length. What is a time of day, such as a slot or a deadline, stays.
 */
record ClockJumps(Step step) {
  /** Two schedulers' clocks may differ by this much, and a DAG's time then simply stands still. */
  static final Duration TOLERANCE = Duration.ofSeconds(1);

  /**
   * Timers that belong to no running run are moved only if they are among this many that are due
   * first.
   */
  private static final int MAX_LOOSE_TIMERS = 5000;

  private static final Set<TimerKind> FIXED =
      EnumSet.of(
          TimerKind.DEADLINE,
          TimerKind.TASK_DEADLINE,
          TimerKind.SLOT_DEADLINE,
          TimerKind.RETENTION,
          TimerKind.COMMAND);

  /**
   * How far the clock has jumped since the DAG's last step. One that is before that step has gone
   * back, whoever noticed.
   */
  static Duration since(DagRow dag, Moment moment) {
    Duration known = Duration.ofMillis(moment.clockShiftMillis() - dag.getClockShiftMs());
    Duration elapsed = Duration.between(dag.getNow(), moment.now());
    return elapsed.minus(known).plus(TOLERANCE).isNegative() ? elapsed : known;
  }

  void allowFor(Duration jump) {
    Set<TimerRow> timers =
        new LinkedHashSet<>(
            step.table.under(Keys.TIMERS, MAX_LOOSE_TIMERS, TimerRow.class).values());
    for (Run run : step.runs.running()) {
      run.row.setStartDate(run.startDate().plus(jump));
      run.row.setEndDate(moved(run.row.getEndDate(), jump));
      timers.addAll(run.timers().all());
      for (TaskRun task : run.tasks(run.union(List.of(TaskSet.BEGUN, TaskSet.WATCHING)))) {
        TaskRow row = task.row();
        row.setFirstStart(moved(row.getFirstStart(), jump));
        row.setStartDate(moved(row.getStartDate(), jump));
        row.setCheckAt(moved(row.getCheckAt(), jump));
        timers.addAll(task.timers().all());
      }
      step.explanations.changed(run);
    }
    timers.stream()
        .filter(timer -> !FIXED.contains(timer.getKind()))
        .forEach(timer -> step.timers.move(timer, jump));
    if (jump.isNegative() && step.dag.getVersion() > 0) {
      comeBack();
    }
    step.slots.checkSoon();
  }

  /**
   * Nothing can have happened later than now, but slots that have had their event cannot have
   * another.
   */
  private void comeBack() {
    SlotCursor cursor = step.dag.getSlots();
    step.dag.setFirstPublishedAt(
        Times.earlier(step.now, requireNonNull(step.dag.getFirstPublishedAt())));
    cursor.setResumedAt(
        cursor.getResumedAt() == null ? null : Times.earlier(step.now, cursor.getResumedAt()));
    Version version = step.versions.current();
    if (!version.hasTimetable() || step.dag.getFault() != null) {
      return;
    }
    Instant beforeNext = ScheduleEdits.beforeFirstDueAfter(version, step.now);
    Instant accounted = requireNonNullElse(cursor.getLastAccounted(), beforeNext);
    cursor.setAfter(Times.earlier(cursor.getAfter(), Times.later(beforeNext, accounted)));
    step.dag.setUsedUp(
        version
            .slotAfter(version.newestSlotDueBy(step.now).orElse(beforeNext))
            .filter(first -> !first.isAfter(accounted))
            .map(first -> new TimeRange(first, accounted))
            .orElse(null));
    step.explanations.dagChanged();
    if (step.dag.getUsedUp() != null) {
      step.definitions.inForceChanged();
    }
  }

  private static @Nullable Instant moved(@Nullable Instant time, Duration jump) {
    return time == null ? null : time.plus(jump);
  }
}

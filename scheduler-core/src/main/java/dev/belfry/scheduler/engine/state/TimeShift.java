package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNull;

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
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Moves stored times after a jump of the clock. What counts from an event, such as an SLA or a
 * lease, moves with the clock and so keeps its length. A time of day, such as a deadline, stays.
 */
public final class TimeShift {
  /** Two schedulers' clocks may differ by this much, and a DAG's time then simply stands still. */
  private static final Duration TOLERANCE = Duration.ofSeconds(1);

  /** A timer that belongs to no running run is moved only if it is among the first so many. */
  private static final int MAX_LOOSE_TIMERS = 5000;

  private static final Set<TimerKind> FIXED =
      EnumSet.of(
          TimerKind.DEADLINE,
          TimerKind.TASK_DEADLINE,
          TimerKind.SLOT_DEADLINE,
          TimerKind.RETENTION,
          TimerKind.COMMAND);

  private final Table table;
  private final DagRow head;
  private final Moment moment;
  private final Instant now;
  private final Runs runs;
  private final DueTimers timers;

  TimeShift(Table table, DagRow head, Moment moment, Instant now, Runs runs, DueTimers timers) {
    this.table = table;
    this.head = head;
    this.moment = moment;
    this.now = now;
    this.runs = runs;
    this.timers = timers;
  }

  /**
   * The clock may have gone back while no scheduler ran, so that nobody counted the jump. A time
   * before the DAG's last step shows that too.
   */
  static Duration jumpSince(DagRow head, Moment moment) {
    Duration known = Duration.ofMillis(moment.clockShiftMillis() - head.getClockShiftMs());
    Duration elapsed = Duration.between(head.getNow(), moment.now());
    return elapsed.minus(known).plus(TOLERANCE).isNegative() ? elapsed : known;
  }

  /** Notes the time of this step. Returns how far the clock has jumped since the last one. */
  public Duration takeTime() {
    Duration jump = jumpSince(head, moment);
    head.setNow(now);
    head.setClockShiftMs(moment.clockShiftMillis());
    return jump;
  }

  /**
   * Moves the times of the running runs, and the timers that measure a length.
   *
   * @param moved is given each run whose times have changed, before the timers move
   */
  public void moveBy(Duration jump, Consumer<Run> moved) {
    Set<TimerRow> found =
        new LinkedHashSet<>(table.under(Keys.TIMERS, MAX_LOOSE_TIMERS, TimerRow.class).values());
    for (Run run : runs.running()) {
      run.row.setStartDate(run.startDate().plus(jump));
      run.row.setEndDate(plus(run.row.getEndDate(), jump));
      found.addAll(run.timers().rows());
      for (TaskRun task : run.tasks().in(PhaseSet.BEGUN, TaskFlag.WATCHING)) {
        TaskRow row = task.row();
        row.setFirstStart(plus(row.getFirstStart(), jump));
        row.setStartDate(plus(row.getStartDate(), jump));
        row.setCheckAt(plus(row.getCheckAt(), jump));
        found.addAll(task.timers().rows());
      }
      moved.accept(run);
    }
    found.stream()
        .filter(timer -> !FIXED.contains(timer.getKind()))
        .forEach(timer -> timers.move(timer, jump));
  }

  /** After a jump back, the DAG seems to have been published or resumed in the future. */
  public void bringBackToNow() {
    SlotCursor cursor = head.getSlots();
    head.setFirstPublishedAt(Times.earlier(now, requireNonNull(head.getFirstPublishedAt())));
    cursor.setResumedAt(
        cursor.getResumedAt() == null ? null : Times.earlier(now, cursor.getResumedAt()));
  }

  private static @Nullable Instant plus(@Nullable Instant time, Duration jump) {
    return time == null ? null : time.plus(jump);
  }
}

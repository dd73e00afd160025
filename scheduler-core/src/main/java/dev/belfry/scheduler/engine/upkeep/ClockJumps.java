package dev.belfry.scheduler.engine.upkeep;

import dev.belfry.events.TimeRange;
import dev.belfry.model.text.Times;
import dev.belfry.scheduler.engine.output.Statuses;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.Definitions;
import dev.belfry.scheduler.engine.state.SlotPosition;
import dev.belfry.scheduler.engine.state.TimeShift;
import dev.belfry.scheduler.engine.state.Version;
import dev.belfry.scheduler.engine.state.Versions;
import java.time.Duration;
import java.time.Instant;

/** Allows for a jump of the clock since a DAG's last step. */
public final class ClockJumps {
  private final Instant now;
  private final DagState dag;
  private final Versions versions;
  private final Definitions definitions;
  private final SlotPosition position;
  private final TimeShift shift;
  private final Statuses statuses;

  public ClockJumps(
      Instant now,
      DagState dag,
      Versions versions,
      Definitions definitions,
      SlotPosition position,
      TimeShift shift,
      Statuses statuses) {
    this.now = now;
    this.dag = dag;
    this.versions = versions;
    this.definitions = definitions;
    this.position = position;
    this.shift = shift;
    this.statuses = statuses;
  }

  public void allowFor(Duration jump) {
    if (jump.isZero()) {
      return;
    }
    shift.moveBy(jump, statuses::changed);
    if (jump.isNegative() && dag.hasVersion()) {
      shift.bringBackToNow();
      if (versions.current().hasTimetable() && dag.fault() == null) {
        rewindSchedule(versions.current());
      }
    }
    position.checkBy(now);
  }

  /**
   * While the clock was ahead, the schedule passed slots that are now yet to come. It goes back to
   * the present, but not over a slot that has had its event, since none may have two.
   */
  private void rewindSchedule(Version version) {
    Instant beforeNext = version.beforeFirstDueAfter(now);
    Instant accounted = position.lastAccounted().orElse(beforeNext);
    position.moveTo(Times.earlier(position.after(), Times.later(beforeNext, accounted)));
    position.noteUsedUp(
        version
            .slotAfter(version.newestSlotDueBy(now).orElse(beforeNext))
            .filter(first -> !first.isAfter(accounted))
            .map(first -> new TimeRange(first, accounted))
            .orElse(null));
    statuses.dagChanged();
    if (position.usedUp().isPresent()) {
      definitions.inForceChanged();
    }
  }
}

package dev.belfry.scheduler.engine.explain;

import dev.belfry.events.TimeRange;
import dev.belfry.protocol.DagStatus;
import dev.belfry.protocol.Wait;
import dev.belfry.scheduler.engine.schedule.Slots;
import dev.belfry.scheduler.engine.state.BackfillCursor;
import dev.belfry.scheduler.engine.state.BackfillList;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.SlotPosition;
import dev.belfry.scheduler.engine.waits.Followers;
import java.util.List;

/** How a DAG stands, and what keeps its next run from being made. */
public final class DagExplainer {
  private final DagState dag;
  private final SlotPosition position;
  private final BackfillList backfills;
  private final Slots slots;
  private final Followers followers;

  public DagExplainer(
      DagState dag,
      SlotPosition position,
      BackfillList backfills,
      Slots slots,
      Followers followers) {
    this.dag = dag;
    this.position = position;
    this.backfills = backfills;
    this.slots = slots;
    this.followers = followers;
  }

  public DagStatus status() {
    return new DagStatus(
        dag.version(),
        dag.isPaused(),
        waits(),
        backfills.all().stream().map(BackfillCursor::status).toList(),
        dag.isRejected());
  }

  private List<Wait> waits() {
    String resume = "belfry resume " + dag.id();
    if (dag.setAsideBecause() != null) {
      return blocked(
          "the scheduler has set it aside, because " + dag.setAsideBecause(),
          "upgrade the scheduler, or publish the DAG again");
    }
    if (dag.fault() != null) {
      return blocked("the scheduler paused it, because " + dag.fault(), resume);
    }
    if (dag.isPaused()) {
      return List.of(new Wait(null, "it is paused", resume, false, null));
    }
    TimeRange usedUp = position.usedUp().orElse(null);
    if (usedUp != null && backfills.isEmpty()) {
      return blocked(
          "the clock has gone back, and its slots up to "
              + usedUp.getEnd()
              + " were run or skipped while the clock was ahead",
          "belfry backfill "
              + dag.id()
              + " --from "
              + usedUp.getStart()
              + " --to "
              + usedUp.getEnd()
              + " --reprocess all");
    }
    List<Wait> forRoom = slots.explain();
    return forRoom.isEmpty() ? followers.explain() : forRoom;
  }

  private static List<Wait> blocked(String reason, String remedy) {
    return List.of(new Wait(null, reason, remedy, true, null));
  }
}

package dev.belfry.scheduler.engine.schedule;

import dev.belfry.events.SkipCause;
import dev.belfry.model.text.Times;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.SkipLedger;
import dev.belfry.scheduler.engine.state.SlotPosition;
import java.time.Instant;

/** Remembers what held waiting slots back, so that a later skip can name its cause. */
public final class SkipCauses {
  private final Instant upSince;
  private final DagState dag;
  private final SlotPosition position;
  private final SkipLedger skips;

  public SkipCauses(Instant upSince, DagState dag, SlotPosition position, SkipLedger skips) {
    this.upSince = upSince;
    this.dag = dag;
    this.position = position;
    this.skips = skips;
  }

  /** Notes what has held the slots that fell due since the last note. */
  void noteUntil(Instant time) {
    if (position.isWaitingForRoom()) {
      skips.noteCause(SkipCause.MAX_ACTIVE_RUNS, time);
    } else {
      skips.noteCause(SkipCause.SCHEDULER_DOWN, Times.earlier(time, upSince.minusMillis(1)));
      skips.noteCause(SkipCause.LATE, time);
    }
  }

  SkipCause causeFor(Instant due) {
    return skips.causeAt(due).orElse(dag.isScheduling() ? SkipCause.LATE : SkipCause.PAUSED);
  }
}

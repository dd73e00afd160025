package dev.belfry.scheduler.engine;

import dev.belfry.events.SkipCause;
import dev.belfry.model.text.Times;
import dev.belfry.state.Hold;
import java.time.Instant;
import java.util.List;

/** Remembers what held waiting slots back, to give a skip its cause. */
record Holds(Step step) {
  private static final int MOST = 32;

  /** Records what has held the slots that fell due since the last note. */
  void noteUntil(Instant time) {
    if (step.dag.getSlots().getWaitingForRoom()) {
      add(SkipCause.MAX_ACTIVE_RUNS, time);
    } else {
      add(SkipCause.SCHEDULER_DOWN, Times.earlier(time, step.upSince.minusMillis(1)));
      add(SkipCause.LATE, time);
    }
  }

  void add(SkipCause cause, Instant through) {
    List<Hold> holds = step.dag.getSlots().getHolds();
    Instant due = step.dag.getSlots().getNextDue();
    Hold last = holds.isEmpty() ? null : holds.get(holds.size() - 1);
    if (due == null
        || through.isBefore(due)
        || (last != null && !through.isAfter(last.getThrough()))) {
      return;
    }

    if (last != null && (last.getCause() == cause || holds.size() == MOST)) {
      last.setThrough(through);
    } else {
      holds.add(new Hold(cause, through));
    }
    holds.removeIf(hold -> hold.getThrough().isBefore(due));
  }

  SkipCause causeFor(Instant due) {
    return step.dag.getSlots().getHolds().stream()
        .filter(hold -> !hold.getThrough().isBefore(due))
        .findFirst()
        .map(Hold::getCause)
        .orElse(step.isStopped() ? SkipCause.PAUSED : SkipCause.LATE);
  }
}

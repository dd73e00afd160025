package dev.belfry.scheduler.engine;

import dev.belfry.events.RunState;
import dev.belfry.state.TaskRow;
import dev.belfry.state.TimerKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Shrinks a run that ended long ago to its slot and its outcome. */
final class Retention {
  private final Step step;

  Retention(Step step) {
    this.step = step;
  }

  void runEnded(Run run) {
    step.timers.set(
        run.timers(), TimerKind.RETENTION, step.now.plus(step.engine.settings.runRetention()));
  }

  void shrink(Run run) {
    Map<String, TaskRow> tasks =
        step.table.under(Keys.task(run.key(), ""), Integer.MAX_VALUE, TaskRow.class);
    boolean awaitsDeadline =
        run.timers().due(TimerKind.DEADLINE) != null
            || tasks.values().stream().anyMatch(task -> !task.getTimers().isEmpty());
    if (awaitsDeadline || mayBeWaitedOn(run) || step.stops.anyIn(run)) {
      runEnded(run);
      return;
    }
    tasks.keySet().forEach(step.table::delete);
    if (run.row.getHasInputs()) {
      step.table.delete(Keys.inputs(run.key()));
    }
    step.timers.cancelAll(run.timers());
    run.forgetSets();
    run.row.setHasInputs(false);
    run.row.setLineage(List.of());
    run.row.setShrunk(true);
    step.versions.release(run.row.getVersion());
    step.forgetting.runShrunk(run);
  }

  /**
   * Success says all that a later run could ask. After anything else, it matters which tasks
   * failed.
   */
  private boolean mayBeWaitedOn(Run run) {
    if (run.is(RunState.SUCCESS) || step.dag.getDeleted()) {
      return false;
    }
    Optional<Run> next = step.runs.after(run.key());
    Version later =
        next.filter(found -> !found.row.getShrunk())
            .map(Run::version)
            .orElse(step.versions.current());
    boolean cumulative =
        !later.lookingAtPreviousRun.isEmpty() || later.dag.concurrency().dependsOnPreviousRun();
    return cumulative && next.filter(Run::hasEnded).isEmpty();
  }
}

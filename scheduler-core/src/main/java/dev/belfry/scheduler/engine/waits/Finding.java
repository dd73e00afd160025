package dev.belfry.scheduler.engine.waits;

import dev.belfry.events.RunState;
import dev.belfry.protocol.Watch;
import dev.belfry.protocol.WatchState;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.state.Version;
import dev.belfry.schemas.AvroJson;
import org.jspecify.annotations.Nullable;

/**
 * How one run or slot stands for a watch.
 *
 * @param runId the run that the reason speaks of
 */
record Finding(WatchState state, String reason, @Nullable String remedy, @Nullable String runId) {
  static final Finding MET = new Finding(WatchState.MET, "", null, null);

  static Finding waiting(String reason, @Nullable String remedy) {
    return new Finding(WatchState.WAITING, reason, remedy, null);
  }

  static Finding failed(String reason, @Nullable String remedy) {
    return new Finding(WatchState.FAILED, reason, remedy, null);
  }

  /**
   * @param taskId null for the whole run
   */
  static Finding of(Run run, @Nullable String taskId, Version current) {
    Finding found =
        taskId == null || run.isArchived() ? ofWhole(run) : ofTask(run, taskId, current);
    return found.isMet() ? found : new Finding(found.state, found.reason, found.remedy, run.id());
  }

  private static Finding ofWhole(Run run) {
    String name = run.dagId() + " " + run.id();
    if (run.is(RunState.SUCCESS)) {
      return MET;
    }
    return run.hasEnded()
        ? failed(name + " ended as " + AvroJson.word(run.state()), "belfry clear " + name)
        : waiting(name + " has not ended", null);
  }

  private static Finding ofTask(Run run, String taskId, Version current) {
    TaskRun task = run.tasks().withId(taskId).orElse(null);
    if (task == null) {
      // A task that was added later has no past. One that never existed is a mistake, and must not
      // pass.
      return current.graph.indexOf(taskId) >= 0
          ? MET
          : failed(run.dagId() + " has no task " + taskId, null);
    }
    String ofRun = run.dagId() + " " + run.id();
    String name = "the task " + taskId + " of " + ofRun;
    if (task.awaitsChange()) {
      return waiting(name + " has not ended", null);
    }
    if (task.isIn(PhaseSet.SKIPPED)) {
      return new Finding(WatchState.SKIPPED, name + " was skipped", null, null);
    }
    if (task.isDone()) {
      return MET;
    }
    return task.hasEnded()
        ? failed(name + " ended as " + AvroJson.word(task.state()), "belfry clear " + ofRun)
        : waiting(name + " has not ended", null);
  }

  boolean isMet() {
    return state == WatchState.MET;
  }

  /** Of this and a later one, this stands, unless it is met or the later one ends the wait. */
  Finding followedBy(Finding later, Watch watch) {
    boolean endsWait =
        later.state == WatchState.FAILED && watch.getFailFast() && state == WatchState.WAITING;
    return isMet() || endsWait ? later : this;
  }
}

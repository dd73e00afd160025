package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.events.Cause;
import dev.belfry.events.RunState;
import dev.belfry.events.RunType;
import dev.belfry.events.TaskState;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.schemas.Json;
import dev.belfry.state.PointerRow;
import dev.belfry.state.RunInputsRow;
import dev.belfry.state.RunRow;
import dev.belfry.state.TimerKind;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every change of a run's state: queued, running, ended, and queued again. */
final class RunLifecycle {
  private final Step step;

  RunLifecycle(Step step) {
    this.step = step;
  }

  /** The usual id for a run that has no slot, numbered if that is taken. */
  String freeId(RunType type, Instant logicalDate) {
    String usual = Runs.idOf(type, logicalDate);
    return step.runs.withId(usual).isEmpty() ? usual : usual + "_" + step.nextNumber();
  }

  /** For a run that has no slot, {@code runAfter} is the time of its creation. */
  Run create(RunType type, String runId, PlannedSlot slot, Map<String, @Nullable Object> params) {
    boolean hasSlot = type == RunType.SCHEDULED || type == RunType.BACKFILL;
    var row = new RunRow();
    row.setKey(hasSlot ? Keys.slotRun(slot.logicalDate()) : Keys.unscheduledRun(step.nextNumber()));
    row.setRunId(runId);
    row.setType(type);
    row.setVersion(step.dag.getVersion());
    row.setLogicalDate(slot.logicalDate());
    row.setDataIntervalStart(slot.intervalStart());
    row.setDataIntervalEnd(slot.intervalEnd());
    row.setLineage(List.of());
    row.setTaskSets(new HashMap<>());
    row.setTimers(new HashMap<>());
    row.setHasInputs(!params.isEmpty() || !slot.values().isEmpty());
    if (row.getHasInputs()) {
      step.table.put(
          Keys.inputs(row.getKey()), new RunInputsRow(Json.write(params), slot.values()));
    }
    RunState shrunk =
        hasSlot
            ? step.runs.ofSlot(slot.logicalDate()).map(old -> old.row.getState()).orElse(null)
            : null;
    row.setClearedOrMarked(shrunk != null);
    row.setKeySalt(step.dag.getSequence());
    if (shrunk != null) {
      step.forgetting.runReplaced(row.getKey());
    }
    Run run = step.runs.add(row);
    step.versions.retain(row.getVersion());
    queue(run, shrunk, shrunk == null ? Cause.NORMAL : Cause.OPERATOR);
    if (shrunk == null) {
      step.lateness.runCreated(run, slot.runAfter());
    }
    return run;
  }

  /** Opens an ended run for another execution. */
  void requeue(Run run) {
    run.row.setStartDate(null);
    run.row.setEndDate(null);
    run.row.setVerdict(null);
    run.row.setVerdictCause(null);
    run.row.setLongRunning(false);
    run.row.setAtRisk(false);
    step.timers.cancel(run.timers(), TimerKind.RETENTION);
    queue(run, run.row.getState(), Cause.OPERATOR);
    step.lateness.runRequeued(run);
  }

  private void queue(Run run, @Nullable RunState previous, Cause cause) {
    run.row.setState(RunState.QUEUED);
    step.table.insert(Keys.UNFINISHED + run.key(), new PointerRow(run.key()));
    step.events.runChanged(run, previous, cause);
    run.row.setQueuedAtSequence(step.dag.getSequence());
    step.admission.enqueue(run);
    tellOthers(run);
    step.touch(run);
  }

  /** Called by admission, which has given it a place. */
  void start(Run run) {
    run.row.setState(RunState.RUNNING);
    run.row.setStartDate(step.now);
    run.row.setEndDate(step.now);
    step.events.runChanged(run, RunState.QUEUED, Cause.NORMAL);
    Duration timeout = run.version().dag.timeliness().timeout();
    if (timeout != null) {
      step.timers.set(run.timers(), TimerKind.TIMEOUT, step.now.plus(timeout));
    }
    step.lateness.runStarted(run);
    step.overruns.runStarted(run);
    run.set(TaskSet.UNREVIEWED).or(run.unfinished());
    step.touch(run);
  }

  /**
   * Cancels what has not ended, teardowns aside. The run takes the verdict once those have ended
   * too.
   */
  void stop(Run run, RunState verdict, Cause cause) {
    decide(run, verdict, cause);
    for (TaskRun task : run.tasks(run.unfinished())) {
      if (!task.isTeardown()) {
        step.tasks.end(task, TaskState.CANCELLED, cause, null);
      }
    }
    if (run.is(RunState.QUEUED)) {
      // It will never start, and has set nothing up.
      run.tasks(run.unfinished())
          .forEach(
              teardown ->
                  step.tasks.end(
                      teardown,
                      step.setups.hasWorkToUndo(teardown) ? TaskState.CANCELLED : TaskState.SKIPPED,
                      cause,
                      null));
    }
  }

  void decide(Run run, RunState verdict, Cause cause) {
    run.row.setVerdict(verdict);
    run.row.setVerdictCause(cause);
    step.timers.cancel(run.timers(), TimerKind.TIMEOUT);
    step.overruns.disarm(run);
    step.setups.runStopping(run);
    if (verdict == RunState.CANCELLED) {
      step.lateness.runCancelled(run);
    }
    step.touch(run);
  }

  void endIfDone(Run run) {
    boolean mayEnd =
        run.is(RunState.RUNNING) || (run.is(RunState.QUEUED) && run.row.getVerdict() != null);
    if (!mayEnd || !run.unfinished().isEmpty()) {
      return;
    }
    if (run.row.getVerdict() == RunState.SUCCESS && !run.unsuccessful().isEmpty()) {
      // A teardown failed after the mark, so something may still be running.
      run.row.setVerdict(null);
      run.row.setVerdictCause(null);
    }
    RunState outcome =
        requireNonNullElse(
            run.row.getVerdict(),
            run.unsuccessful().isEmpty() ? RunState.SUCCESS : RunState.FAILED);
    Instant end = requireNonNullElse(run.row.getEndDate(), step.now);
    run.row.setEndDate(end);
    step.lateness.runEnding(run, outcome, end);
    if (run.is(RunState.RUNNING)) {
      step.admission.leave(run);
    } else {
      step.admission.dequeue(run);
    }
    step.table.delete(Keys.UNFINISHED + run.key());
    List.of(TimerKind.TIMEOUT, TimerKind.CONTINUE, TimerKind.PATROL)
        .forEach(kind -> step.timers.cancel(run.timers(), kind));
    conclude(run, outcome, requireNonNullElse(run.row.getVerdictCause(), Cause.NORMAL));
    step.overruns.runEnded(run);
    step.backfills.runEnded(run);
    step.retention.runEnded(run);
    step.admission.reconsider();
  }

  /** Changes the outcome of a run that has ended. */
  void overrule(Run run, RunState outcome) {
    step.lateness.runEnding(run, outcome, step.now);
    conclude(run, outcome, Cause.OPERATOR);
  }

  private void conclude(Run run, RunState outcome, Cause cause) {
    RunState previous = run.row.getState();
    run.row.setState(outcome);
    step.events.runChanged(run, previous, cause);
    tellOthers(run);
    if (outcome == RunState.SUCCESS) {
      step.followers.runSucceeded(run);
    }
  }

  private void tellOthers(Run run) {
    step.previousRuns.runChanged(run);
    step.watchers.runChanged(run);
  }
}

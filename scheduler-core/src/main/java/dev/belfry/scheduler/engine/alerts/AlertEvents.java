package dev.belfry.scheduler.engine.alerts;

import dev.belfry.events.OverrunKind;
import dev.belfry.events.OverrunWarning;
import dev.belfry.events.RunType;
import dev.belfry.events.SlaKind;
import dev.belfry.events.SlaMissed;
import dev.belfry.model.Hook;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.scheduler.engine.output.EventWriter;
import dev.belfry.scheduler.engine.output.StateEvents;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.TaskFlag;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.state.Versions;
import dev.belfry.schemas.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The events that tell of lateness. Each names the tasks that are holding the run up. */
public final class AlertEvents {
  private final Instant now;
  private final Versions versions;
  private final EventWriter writer;

  public AlertEvents(Instant now, Versions versions, EventWriter writer) {
    this.now = now;
    this.versions = versions;
    this.writer = writer;
  }

  /**
   * @param task null if the limit is the run's
   */
  void missed(Run run, @Nullable TaskRun task, SlaKind kind, Instant due, Duration limit) {
    SlaMissed event = miss(kind, due, limit);
    event.setTaskId(task == null ? null : task.id());
    event.setDagrunState(run.state());
    event.setWaitingOn(
        task != null && kind == SlaKind.TASK ? List.of(task.id()) : holdingUp(run, task));
    event.setParams(run.inputs().params());
    // A task may have no callback of its own. Its miss must not be silent, so it gets the DAG's.
    writer.emitAbout(
        run,
        event,
        Hook.SLA_MISS,
        task != null && task.spec().hasCallback(Hook.SLA_MISS) ? task : null);
  }

  void slotMissedDeadline(PlannedSlot slot, Duration limit) {
    SlaMissed event = miss(SlaKind.DEADLINE, slot.runAfter().plus(limit), limit);
    event.setRunType(RunType.SCHEDULED);
    event.setLogicalDate(slot.logicalDate());
    event.setDataIntervalStart(slot.intervalStart());
    event.setDataIntervalEnd(slot.intervalEnd());
    event.setWaitingOn(List.of());
    event.setParams(Json.write(versions.current().dag.params()));
    writer.emitAboutSlots(event, Hook.SLA_MISS, slot.values());
  }

  void overrun(Run run, OverrunKind kind, @Nullable Instant predictedEnd, @Nullable Instant due) {
    var event = new OverrunWarning();
    event.setKind(kind);
    event.setMeanMs(run.alerts().meanMillis());
    event.setElapsedMs(Duration.between(run.startDate(), now).toMillis());
    event.setPredictedEnd(predictedEnd);
    event.setDueAt(due);
    event.setWaitingOn(holdingUp(run, null));
    event.setParams(run.inputs().params());
    writer.emitAbout(
        run, event, kind == OverrunKind.LONG_RUNNING ? Hook.LONG_RUNNING : Hook.SLA_AT_RISK, null);
  }

  private static SlaMissed miss(SlaKind kind, Instant due, Duration limit) {
    var event = new SlaMissed();
    event.setKind(kind);
    event.setDueAt(due);
    event.setLimitMs(limit.toMillis());
    return event;
  }

  /**
   * The tasks under way or blocked, or else those that failed. For one task, only it and those
   * above count.
   */
  private static List<String> holdingUp(Run run, @Nullable TaskRun target) {
    BitSet busy =
        run.tasks()
            .indexes(
                PhaseSet.BEGUN, TaskFlag.HELD_BY_PAST, TaskFlag.WATCHING, PhaseSet.IN_POOL_LINE);
    BitSet failed = run.tasks().indexes(PhaseSet.FAILED);
    if (target != null) {
      BitSet relevant = run.graph().ancestors(target.index());
      relevant.set(target.index());
      busy.and(relevant);
      failed.and(relevant);
    }
    return StateEvents.namesOf(run, (busy.isEmpty() ? failed : busy).stream());
  }
}

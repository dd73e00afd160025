package dev.belfry.scheduler.engine.run;

import dev.belfry.events.Cause;
import dev.belfry.events.RunState;
import dev.belfry.scheduler.engine.output.Statuses;
import dev.belfry.scheduler.engine.state.Outbox;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunPhase;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.task.TaskFlow;
import java.util.Optional;

/** Draws the consequences of a step's changes, until nothing more follows from them. */
public final class Settler {
  private final Runs runs;
  private final TaskFlow flow;
  private final Admission admission;
  private final RunMachine machine;
  private final Statuses statuses;
  private final Outbox outbox;

  public Settler(
      Runs runs,
      TaskFlow flow,
      Admission admission,
      RunMachine machine,
      Statuses statuses,
      Outbox outbox) {
    this.runs = runs;
    this.flow = flow;
    this.admission = admission;
    this.machine = machine;
    this.statuses = statuses;
    this.outbox = outbox;
  }

  public void settle() {
    do {
      for (Optional<Run> run = runs.firstChanged(); run.isPresent(); run = runs.firstChanged()) {
        settle(run.get());
      }
    } while (admission.admitOne());
  }

  private void settle(Run run) {
    // The walk that cancels a deleted DAG's runs may not have reached this one.
    if (run.phase() == RunPhase.RUNNING && run.isDoomed() && outbox.hasBudget()) {
      machine.stop(run, RunState.CANCELLED, Cause.OPERATOR);
    }
    boolean isSteady = machine.finishChanges(run);
    if (isSteady) {
      flow.advance(run);
    }
    runs.noteSettled(run);
    admission.noteWaits(run);
    if (isSteady) {
      machine.endIfDone(run);
    }
    statuses.changed(run);
  }
}

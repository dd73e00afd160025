package dev.belfry.scheduler.engine.run;

import dev.belfry.scheduler.engine.output.Statuses;
import dev.belfry.scheduler.engine.state.Run;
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

  public Settler(
      Runs runs, TaskFlow flow, Admission admission, RunMachine machine, Statuses statuses) {
    this.runs = runs;
    this.flow = flow;
    this.admission = admission;
    this.machine = machine;
    this.statuses = statuses;
  }

  public void settle() {
    do {
      for (Optional<Run> run = runs.firstChanged(); run.isPresent(); run = runs.firstChanged()) {
        settle(run.get());
      }
    } while (admission.admitOne());
  }

  private void settle(Run run) {
    flow.advance(run);
    runs.noteSettled(run);
    admission.noteWaits(run);
    machine.endIfDone(run);
    statuses.changed(run);
  }
}

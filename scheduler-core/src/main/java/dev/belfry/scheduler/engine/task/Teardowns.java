package dev.belfry.scheduler.engine.task;

import dev.belfry.events.TaskState;
import dev.belfry.model.TaskGraph;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.TaskFlag;
import dev.belfry.scheduler.engine.state.TaskRun;
import java.time.Instant;
import java.util.BitSet;

/** Sees to it that whatever is set up is torn down, once for each time, whatever is cleared. */
public final class Teardowns implements TaskObserver {
  private final Instant now;
  private final TaskMachine machine;
  private final BulkChanges bulk;

  public Teardowns(Instant now, TaskMachine machine, BulkChanges bulk) {
    this.now = now;
    this.machine = machine;
    this.bulk = bulk;
  }

  @Override
  public void starting(TaskRun setup, boolean isFirst) {
    for (TaskRun teardown : Setups.teardownsOf(setup)) {
      teardown.noteTeardownDue(true);
      if (teardown.hasEnded()) {
        // It was marked before there was anything to tear down.
        machine.reset(teardown);
      }
    }
  }

  /**
   * Resets these tasks. If a setup among them is up, its teardown goes first: it runs, or finishes
   * if it is under way, before the setup runs again.
   */
  public void resetAround(Run run, BitSet tasks) {
    var toReset = (BitSet) tasks.clone();
    var released = new BitSet();
    for (TaskGraph.Bracket bracket : run.graph().brackets()) {
      TaskRun teardown = run.tasks().at(bracket.teardown());
      if (!Setups.touches(bracket, tasks)) {
        continue;
      }
      if (teardown.hasBegun()) {
        teardown.flag(TaskFlag.GOES_FIRST);
        toReset.clear(teardown.index());
      } else if (teardown.isTeardownDue() && tasks.get(bracket.setup())) {
        teardown.flag(TaskFlag.GOES_FIRST);
      } else if (teardown.isTeardownDue()) {
        released.or(bracket.between());
      }
    }
    bulk.reset(run, toReset);
    run.tasks().flag(TaskFlag.RELEASED, released);
  }

  /**
   * If a teardown that went first has succeeded, its setup may run again. If it has failed, what
   * the setup made may still be there, and the setup must not.
   */
  @Override
  public void ended(TaskRun teardown) {
    if (!teardown.isIn(TaskFlag.GOES_FIRST)) {
      return;
    }
    teardown.unflag(TaskFlag.GOES_FIRST);
    TaskRun setup = Setups.setupOf(teardown);
    if (!teardown.isDone() && !setup.hasEnded()) {
      // Someone may clear the teardown alone, which runs only if its setup counts as started.
      setup.attempt().noteFirstStart(now);
      setup
          .attempt()
          .noteError("it cannot run again, because its teardown " + teardown.id() + " failed");
      machine.ruleOut(setup, TaskState.UPSTREAM_FAILED);
    } else if (teardown.isDone() && (!setup.hasEnded() || setup.isIn(PhaseSet.SUCCEEDED))) {
      machine.reset(teardown);
      if (!setup.hasEnded()) {
        Setups.forgetOutputs(setup);
      }
    }
    teardown.run().tasks().reviewAllIn(TaskFlag.GOES_FIRST);
  }
}

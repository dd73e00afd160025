package dev.belfry.scheduler.engine.upkeep;

import dev.belfry.events.Cause;
import dev.belfry.events.DagChange;
import dev.belfry.scheduler.engine.operator.DagSwitches;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunTimer;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.TaskPhase;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.task.Leases;
import dev.belfry.scheduler.engine.task.Stops;
import dev.belfry.scheduler.engine.task.TaskMachine;
import java.time.Duration;
import java.util.List;

/** Picks up the work of a DAG that was set aside. */
public final class Comeback {
  private final DagState dag;
  private final Runs runs;
  private final TaskMachine machine;
  private final Stops stops;
  private final Leases leases;
  private final DagSwitches switches;

  public Comeback(
      DagState dag,
      Runs runs,
      TaskMachine machine,
      Stops stops,
      Leases leases,
      DagSwitches switches) {
    this.dag = dag;
    this.runs = runs;
    this.machine = machine;
    this.stops = stops;
    this.leases = leases;
    this.switches = switches;
  }

  public void run() {
    switches.announce(dag.isPaused() ? DagChange.PAUSED : DagChange.RESUMED, List.of());
    stops.renewAll();
    for (Run run : runs.running()) {
      run.tasks().in(PhaseSet.ACTIVE, PhaseSet.ASKING_POOL, PhaseSet.IN_POOL_LINE).stream()
          .filter(task -> !task.awaitsChange())
          .forEach(this::pickUp);
      run.noteChange();
    }
  }

  /**
   * Meanwhile heartbeats went unread, and the pools had back the permits of all tasks that were not
   * running.
   */
  private void pickUp(TaskRun task) {
    if (task.phase() == TaskPhase.RUNNING) {
      task.attempt().watchUntil(leases.renewedEnd());
    } else if (task.phase() != TaskPhase.QUEUED) {
      task.permit().release();
      machine.leavePoolLine(task);
    } else if (task.permit().hasTicket()) {
      machine.backOff(task, leases.now(), Duration.ZERO, Cause.LOST, null);
    } else {
      task.run().timers().setNoLaterThan(RunTimer.WATCHDOG, leases.now());
    }
  }
}

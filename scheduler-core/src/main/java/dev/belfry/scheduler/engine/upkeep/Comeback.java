package dev.belfry.scheduler.engine.upkeep;

import dev.belfry.events.Cause;
import dev.belfry.events.DagChange;
import dev.belfry.scheduler.engine.operator.DagSwitches;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.RunTimer;
import dev.belfry.scheduler.engine.state.TaskPhase;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.state.Walk;
import dev.belfry.scheduler.engine.state.Walks;
import dev.belfry.scheduler.engine.task.Leases;
import dev.belfry.scheduler.engine.task.Stops;
import dev.belfry.scheduler.engine.task.TaskMachine;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;

/** Picks up the work of a DAG that was set aside. */
public final class Comeback {
  private final DagState dag;

  private final TaskMachine machine;
  private final Stops stops;
  private final Leases leases;
  private final DagSwitches switches;
  private final Walks walks;

  public Comeback(
      DagState dag,
      TaskMachine machine,
      Stops stops,
      Leases leases,
      DagSwitches switches,
      Walks walks) {
    this.dag = dag;

    this.machine = machine;
    this.stops = stops;
    this.leases = leases;
    this.switches = switches;
    this.walks = walks;
  }

  public void run() {
    switches.announce(dag.isPaused() ? DagChange.PAUSED : DagChange.RESUMED, List.of());
    stops.renewAll(walks.begin(Walk.Kind.RENEW_STOPS, ""));
    pickUpTasks(walks.begin(Walk.Kind.PICK_UP_TASKS, ""));
  }

  public void pickUpTasks(Walk walk) {
    walk.overTasks(
        run -> {
          run.noteChange();
          BitSet tasks =
              run.tasks().indexes(PhaseSet.ACTIVE, PhaseSet.ASKING_POOL, PhaseSet.IN_POOL_LINE);
          tasks.andNot(run.tasks().awaitingChange());
          return tasks;
        },
        this::pickUp);
  }

  /**
   * Meanwhile heartbeats went unread, and the pools had back the permits of all tasks that were not
   * running.
   */
  private void pickUp(TaskRun task) {
    if (task.phase() == TaskPhase.RUNNING) {
      task.attempt().watchUntil(leases.renewedEnd());
    } else if (task.phase() == TaskPhase.QUEUED && task.permit().isVoid()) {
      machine.backOff(task, leases.now(), Duration.ZERO, Cause.LOST, null);
    } else if (task.phase() == TaskPhase.QUEUED) {
      task.run().timers().setNoLaterThan(RunTimer.WATCHDOG, leases.now());
    } else if (task.permit().isVoid()) {
      task.permit().release();
      machine.leavePoolLine(task);
    }
  }
}

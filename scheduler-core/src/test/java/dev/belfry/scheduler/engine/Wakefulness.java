package dev.belfry.scheduler.engine;

import dev.belfry.events.RunState;
import dev.belfry.scheduler.engine.state.DagStore;
import dev.belfry.scheduler.engine.state.EntryTimer;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.Rows;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunTimer;
import dev.belfry.scheduler.engine.state.Stop;
import dev.belfry.scheduler.engine.state.TaskFlag;
import dev.belfry.scheduler.engine.state.TaskPhase;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.state.TaskTimer;
import dev.belfry.scheduler.engine.state.Timer;
import dev.belfry.scheduler.engine.task.StopGate;
import dev.belfry.scheduler.engine.task.TeardownGate;
import dev.belfry.scheduler.engine.task.Upstream;
import java.time.Instant;
import java.util.HexFormat;
import java.util.stream.Stream;

/**
 * Looks through a DAG's stored rows for unfinished tasks that have no timer, no worker and nothing
 * that they wait for.
 */
record Wakefulness(DagStore store, Rows rows, Instant wakeAt) {
  Stream<String> forgotten() {
    return store
        .runs
        .unfinished()
        .limit(20)
        .filter(run -> run.is(RunState.RUNNING) && !rings(run, RunTimer.ADVANCE))
        .flatMap(
            run ->
                run.tasks().unfinished().isEmpty()
                    ? Stream.of(run.id() + " has no task left, and goes on")
                    : run.tasks().among(run.tasks().unfinished()).stream()
                        .filter(task -> !willWake(task))
                        .map(
                            task ->
                                "nothing will wake "
                                    + task.id()
                                    + " of "
                                    + run.dagId()
                                    + " "
                                    + run.id()));
  }

  private boolean willWake(TaskRun task) {
    Run run = task.run();
    // Telling queued from running would read the row of every task, after every step.
    return switch (task.isIn(PhaseSet.ACTIVE) ? TaskPhase.QUEUED : task.phase()) {
      case QUEUED, RUNNING -> rings(run, RunTimer.WATCHDOG);
      case READY ->
          store.places.hasGivenWay(run)
              || !new TeardownGate().check(task)
              || new StopGate(store.stops).stopAwaitedBy(task).filter(this::rings).isPresent()
              || !run.tasks()
                  .indexes(PhaseSet.ACTIVE, PhaseSet.ASKING_POOL, PhaseSet.IN_POOL_LINE)
                  .isEmpty();
      case BACKING_OFF -> rings(TaskTimer.RETRY, task.retryAt(), run.key().text(), task.id());
      case ASKING_POOL, IN_POOL_LINE -> task.permit().hasTicket();
      case WAITING ->
          Stream.of(TaskFlag.HELD_BY_PAST, TaskFlag.GATED, TaskFlag.WATCHING).anyMatch(task::isIn)
              || !new Upstream(task).awaited().isEmpty();
      case ENDED -> throw new AssertionError(task.id() + " has ended, and counts as unfinished");
    };
  }

  private boolean rings(Run run, RunTimer timer) {
    return rings(timer, run.timers().due(timer), run.key().text(), "");
  }

  private boolean rings(Stop stop) {
    String row = "stop/" + stop.runKey().text() + "/" + stop.attempt().getTaskId();
    return rings(EntryTimer.STOP_LEASE, stop.timers().due(EntryTimer.STOP_LEASE), "", row);
  }

  /** Whether the timer has its row, and the DAG will be woken by its time. */
  private boolean rings(Timer timer, Instant due, String runKey, String subject) {
    return due != null
        && wakeAt != null
        && !wakeAt.isAfter(due)
        && rows.get(
                String.join(
                    "/",
                    store.dag.id() + "\0timer",
                    HexFormat.of().toHexDigits(due.toEpochMilli() ^ Long.MIN_VALUE),
                    timer.stored().name(),
                    runKey,
                    subject))
            != null;
  }
}

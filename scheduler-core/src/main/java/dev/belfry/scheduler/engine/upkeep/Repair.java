package dev.belfry.scheduler.engine.upkeep;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.events.Cause;
import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.model.Dag;
import dev.belfry.model.Plugins;
import dev.belfry.model.Task;
import dev.belfry.model.document.DagReader;
import dev.belfry.scheduler.engine.run.RunMachine;
import dev.belfry.scheduler.engine.run.RunQueue;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.DagTimer;
import dev.belfry.scheduler.engine.state.DamagedRows;
import dev.belfry.scheduler.engine.state.HeldQueue;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.state.Unreadable;
import dev.belfry.scheduler.engine.state.Versions;
import dev.belfry.scheduler.engine.state.Walks;
import dev.belfry.scheduler.engine.task.TaskMachine;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Makes a DAG's rows usable again, for someone who publishes or deletes it. What cannot be read is
 * dropped, what is counted is counted anew, and the unfinished runs are cancelled.
 */
public final class Repair {
  private final Instant now;
  private final DagState dag;
  private final Versions versions;
  private final Runs runs;
  private final HeldQueue held;
  private final DamagedRows rows;
  private final TaskMachine tasks;
  private final RunQueue queue;
  private final RunMachine machine;
  private final Walks walks;

  public Repair(
      Instant now,
      DagState dag,
      Versions versions,
      Runs runs,
      HeldQueue held,
      DamagedRows rows,
      TaskMachine tasks,
      RunQueue queue,
      RunMachine machine,
      Walks walks) {
    this.now = now;
    this.dag = dag;
    this.versions = versions;
    this.runs = runs;
    this.held = held;
    this.rows = rows;
    this.tasks = tasks;
    this.queue = queue;
    this.machine = machine;
    this.walks = walks;
  }

  /**
   * Leaves rows on which an ordinary step can be taken.
   *
   * @param successor the version that is about to be published, whose timetable takes over the
   *     slots that have waited
   */
  public void run(@Nullable Dag successor) {
    rows.dropUnreadable();
    rows.recountVersions(versions.stored())
        .forEach(number -> replaceIfUnreadable(number, successor));
    rows.dropLeftovers();
    rows.recount();
    List<Run> all = runs.all();
    all.stream().filter(run -> run.is(RunState.QUEUED)).forEach(queue::add);
    dag.comeBack(now);
    held.dropSuspects();
    all.stream().filter(run -> run.is(RunState.RUNNING)).forEach(this::cancel);
    // Queued runs may be many, so they go as those of a deleted DAG do.
    dag.doomRuns();
    dag.timers().set(DagTimer.CANCEL_DOOMED, now);
    walks.mendTimer();
  }

  private void replaceIfUnreadable(int number, @Nullable Dag successor) {
    try {
      versions.get(number);
    } catch (Unreadable e) {
      List<Run> orphans =
          runs.all().stream()
              .filter(run -> run.versionNumber() == number && !run.isArchived())
              .toList();
      versions.replace(number, standIn(orphans, successor));
      orphans.forEach(tasks::rebuildPhases);
    }
  }

  /**
   * It has a no-op for each task of these runs, which is enough to cancel them in the usual way.
   */
  private Dag standIn(List<Run> orphans, @Nullable Dag successor) {
    Set<String> ids = new TreeSet<>(Set.of("unreadable"));
    orphans.forEach(run -> ids.addAll(run.tasks().storedIds()));
    var surroundings = new DagReader.Surroundings(null, Plugins.NONE, now);
    Dag least =
        requireNonNull(
            DagReader.readOne("{dag_id: d, tasks: {t: {noop: true}}}", surroundings).dag());
    Task noop = least.tasks().get(0);
    return new Dag(
        dag.id(),
        least.about(),
        requireNonNullElse(successor, least).scheduling(),
        least.concurrency(),
        least.timeliness(),
        Map.of(),
        Map.of(),
        ids.stream()
            .map(
                id ->
                    new Task(
                        id,
                        noop.job(),
                        List.of(),
                        noop.rule(),
                        noop.order(),
                        false,
                        null,
                        null,
                        0,
                        null,
                        null,
                        Map.of()))
            .toList());
  }

  private void cancel(Run run) {
    for (TaskRun task : run.tasks().all()) {
      if (task.watches().count() > task.spec().order().waitFor().size()) {
        // A stand-in does not say which DAG the task was watching. That one drops the watch once it
        // is met.
        task.watches().close();
      }
      if (task.state() != TaskState.RUNNING && task.state() != TaskState.QUEUED) {
        task.permit().release();
      }
    }
    tasks.rebuildPhases(run);
    machine.stop(run, RunState.CANCELLED, Cause.OPERATOR);
  }
}

package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.events.Cause;
import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.model.Dag;
import dev.belfry.model.Task;
import dev.belfry.schemas.Wrappers;
import dev.belfry.state.BaselineRow;
import dev.belfry.state.CallbackRow;
import dev.belfry.state.CommandRow;
import dev.belfry.state.CounterRow;
import dev.belfry.state.DagRow;
import dev.belfry.state.ForecastRow;
import dev.belfry.state.HeldRow;
import dev.belfry.state.PointerRow;
import dev.belfry.state.RunInputsRow;
import dev.belfry.state.RunRow;
import dev.belfry.state.SkippedRow;
import dev.belfry.state.StopRow;
import dev.belfry.state.TaskRow;
import dev.belfry.state.TimerKind;
import dev.belfry.state.TimerRow;
import dev.belfry.state.WatchRow;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * Makes a DAG's rows usable again, for someone who publishes or deletes it. What cannot be read is
 * dropped, what is counted is counted anew, and the unfinished runs are cancelled.
 */
final class Repair {
  private static final Map<String, Class<? extends SpecificRecord>> ROWS =
      Map.ofEntries(
          Map.entry(Keys.RUNS, RunRow.class),
          Map.entry(Keys.TASKS, TaskRow.class),
          Map.entry(Keys.inputs(""), RunInputsRow.class),
          Map.entry(Keys.forecast(""), ForecastRow.class),
          Map.entry(Keys.RUN_BASELINE, BaselineRow.class),
          Map.entry(Keys.SKIPPED, SkippedRow.class),
          Map.entry(Keys.STOPS, StopRow.class),
          Map.entry(Keys.WATCHES, WatchRow.class),
          Map.entry(Keys.FOLLOWERS, PointerRow.class),
          Map.entry(Keys.DEAD_LETTERS, PointerRow.class),
          Map.entry(Keys.callback(""), CallbackRow.class),
          Map.entry(Keys.command(""), CommandRow.class),
          Map.entry(Keys.HELD, HeldRow.class),
          Map.entry(Keys.TIMERS, TimerRow.class));

  private final Step step;
  private final Table table;

  Repair(Step step) {
    this.step = step;
    this.table = step.table;
  }

  /**
   * @param successor the version that is about to be published, whose timetable takes over the
   *     slots that have waited
   */
  void run(@Nullable Dag successor) {
    ROWS.forEach(
        (prefix, type) ->
            table.keysUnder(prefix).stream()
                .filter(key -> table.ifReadable(key, type).isEmpty())
                .forEach(table::delete));
    Collection<RunRow> runs = table.under(Keys.RUNS, Integer.MAX_VALUE, RunRow.class).values();
    runs.forEach(
        run -> run.setHasInputs(table.get(Keys.inputs(run.getKey()), RunInputsRow.class) != null));
    List<Run> unfinished =
        runs.stream()
            .map(row -> step.runs.get(row.getKey()))
            .filter(run -> !run.hasEnded())
            .toList();
    replaceVersions(runs, successor);
    dropLeftovers();
    recount(runs);
    step.dag.setSetAside(null);
    step.held.dropSuspects();
    unfinished.stream().filter(run -> run.is(RunState.RUNNING)).forEach(this::cancel);
    // Queued runs may be many, and go as those of a deleted DAG do.
    step.dag.setDeletedAtSequence(step.dag.getSequence() + 1);
    step.timers.set(step.timers.ofDag(), TimerKind.SWEEP, step.now);
  }

  private void replaceVersions(Collection<RunRow> runs, @Nullable Dag successor) {
    Map<Integer, Long> uses =
        new TreeMap<>(step.dag.getVersion() == 0 ? Map.of() : Map.of(step.dag.getVersion(), 0L));
    runs.stream()
        .filter(run -> !run.getShrunk())
        .forEach(run -> uses.merge(run.getVersion(), 1L, Long::sum));
    step.dag
        .getSlots()
        .getExclusions()
        .forEach(exclusion -> uses.merge(exclusion.getVersion(), 1L, Long::sum));
    step.dag.setVersionUses(0);
    step.versions.stored().forEach(number -> uses.putIfAbsent(number, 0L));
    uses.forEach(
        (number, count) -> {
          table.put(Keys.versionUses(number), new CounterRow(count));
          try {
            step.versions.get(number);
          } catch (Unreadable e) {
            List<Run> orphans =
                runs.stream()
                    .filter(run -> run.getVersion() == number && !run.getShrunk())
                    .map(run -> step.runs.get(run.getKey()))
                    .toList();
            step.versions.replace(number, standIn(orphans, successor));
            orphans.forEach(step.moves::rebuildSets);
          }
        });
  }

  /**
   * It has a no-op for each task of these runs, which is enough to cancel them in the usual way.
   */
  private Dag standIn(List<Run> runs, @Nullable Dag successor) {
    Set<String> ids = new TreeSet<>(Set.of("unreadable"));
    runs.stream()
        .map(run -> Keys.task(run.key(), ""))
        .forEach(
            prefix ->
                table.keysUnder(prefix).forEach(key -> ids.add(key.substring(prefix.length()))));
    Dag least = requireNonNull(step.publishing.read("{dag_id: d, tasks: {t: {noop: true}}}").dag());
    Task noop = least.tasks().get(0);
    return new Dag(
        step.dagId,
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
                        null,
                        null,
                        Map.of()))
            .toList());
  }

  /** Drops what belonged to a row that has gone. */
  private void dropLeftovers() {
    for (String key : table.keysUnder(Keys.TASKS)) {
      List<String> parts = List.of(key.split("/", 3));
      if (!has(Keys.RUNS + parts.get(1), RunRow.class)) {
        step.poolTickets.release("", parts.get(2), requireNonNull(table.get(key, TaskRow.class)));
        table.delete(key);
      }
    }
    table
        .under(Keys.STOPS, Integer.MAX_VALUE, StopRow.class)
        .forEach(
            (key, stop) -> {
              if (!has(Keys.RUNS + stop.getRunKey(), RunRow.class)) {
                step.stops.releaseSlot(stop);
                table.delete(key);
              }
            });
    table
        .under(Keys.DEAD_LETTERS, Integer.MAX_VALUE, PointerRow.class)
        .forEach(
            (key, letter) -> {
              if (!has(Keys.callback(letter.getTo()), CallbackRow.class)) {
                step.emit(Wrappers.status(step.dagId, key, null));
                table.delete(key);
              }
            });
    table
        .under(Keys.TIMERS, Integer.MAX_VALUE, TimerRow.class)
        .forEach(
            (key, timer) -> {
              if (!hasOwner(timer)) {
                table.delete(key);
              }
            });
  }

  private boolean hasOwner(TimerRow timer) {
    if (!timer.getRunKey().isEmpty()) {
      return has(Keys.RUNS + timer.getRunKey(), RunRow.class)
          && (timer.getSubject().isEmpty()
              || has(Keys.task(timer.getRunKey(), timer.getSubject()), TaskRow.class));
    }
    return switch (timer.getKind()) {
      case STOP -> has(timer.getSubject(), StopRow.class);
      case CALLBACK -> has(Keys.callback(timer.getSubject()), CallbackRow.class);
      default -> true;
    };
  }

  private void recount(Collection<RunRow> runs) {
    Stream.of(Keys.runId(""), Keys.DATED, Keys.UNFINISHED, Keys.QUEUE, Keys.PARKED)
        .flatMap(index -> table.keysUnder(index).stream())
        .forEach(table::delete);
    DagRow dag = step.dag;
    dag.setQueuedRuns(0);
    dag.setParkedRuns(0);
    dag.setRunningRuns(
        (int) runs.stream().filter(run -> run.getState() == RunState.RUNNING).count());
    dag.getWaitingRuns().clear();
    dag.getBackfills().clear();
    dag.setStops(table.keysUnder(Keys.STOPS).size());
    dag.setWatchers(table.keysUnder(Keys.WATCHES).size());
    dag.setFollowers(table.keysUnder(Keys.FOLLOWERS).size());
    dag.setTimersDue(Instant.EPOCH);
    for (RunRow row : runs) {
      step.runs.index(row);
      Run run = step.runs.get(row.getKey());
      if (!run.hasEnded()) {
        table.put(Keys.UNFINISHED + run.key(), new PointerRow(run.key()));
      }
      if (run.is(RunState.QUEUED)) {
        step.admission.enqueue(run);
      }
    }
  }

  private void cancel(Run run) {
    for (TaskRun task : run.tasks(run.all())) {
      if (task.peek().getConditions().size() > task.spec().order().waitFor().size()) {
        // Which DAG it was watching is no longer known. That one drops the watch once it is met.
        task.row().setConditions(List.of());
        step.timers.cancel(task.timers(), TimerKind.WAIT_TIMEOUT);
      }
      if (task.state() != TaskState.RUNNING && task.state() != TaskState.QUEUED) {
        step.poolTickets.release(task);
      }
    }
    step.moves.rebuildSets(run);
    step.lifecycle.stop(run, RunState.CANCELLED, Cause.OPERATOR);
  }

  private boolean has(String key, Class<? extends SpecificRecord> type) {
    return table.get(key, type) != null;
  }
}

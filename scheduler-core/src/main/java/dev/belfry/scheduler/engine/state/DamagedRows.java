package dev.belfry.scheduler.engine.state;

import dev.belfry.client.Wrappers;
import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.Ticket;
import dev.belfry.protocol.WorkerId;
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
import dev.belfry.state.WalkRow;
import dev.belfry.state.WatchRow;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;

/** Works on the rows of a DAG of which some cannot be read. It parses no version. */
public final class DamagedRows {
  private static final Map<String, Class<? extends SpecificRecord>> TYPES =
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
          Map.entry(Keys.WALKS, WalkRow.class),
          Map.entry(Keys.TIMERS, TimerRow.class));

  private final String dagId;
  private final Table table;
  private final DagRow head;
  private final Outbox outbox;
  private final Runs runs;
  private final StopList stops;

  DamagedRows(String dagId, Table table, DagRow head, Outbox outbox, Runs runs, StopList stops) {
    this.dagId = dagId;
    this.table = table;
    this.head = head;
    this.outbox = outbox;
    this.runs = runs;
    this.stops = stops;
  }

  /** Gives back the permits of the tasks that are not running, and their places in pools' lines. */
  public void releaseIdlePermits() {
    for (String key : table.keysUnder(Keys.UNFINISHED)) {
      table
          .ifReadable(Keys.RUNS + key.substring(Keys.UNFINISHED.length()), RunRow.class)
          .ifPresent(this::releaseIdlePermits);
    }
  }

  private void releaseIdlePermits(RunRow run) {
    String prefix = Keys.task(run.getKey(), "");
    for (String key : table.keysUnder(prefix)) {
      table
          .ifReadable(key, TaskRow.class)
          .filter(task -> task.getState() != TaskState.RUNNING)
          .ifPresent(task -> release(run.getRunId(), key.substring(prefix.length()), task));
    }
  }

  /** Gives back the permit of an attempt that has ended. */
  public void releasePermit(AttemptId attempt, WorkerId worker) {
    try {
      stops.of(attempt, worker).ifPresent(Stop::releasePermit);
      runs.withId(attempt.getRunId())
          .flatMap(
              run ->
                  table.ifReadable(Keys.task(run.row.getKey(), attempt.getTaskId()), TaskRow.class))
          .filter(
              task ->
                  task.getAttempt() == attempt.getAttempt()
                      && Objects.equals(worker, task.getWorker()))
          .ifPresent(task -> release(attempt.getRunId(), attempt.getTaskId(), task));
    } catch (Unreadable | NoSuchElementException e) {
      // The run's own row is the damaged one. A repair gives the permit back.
    }
  }

  /** A second release is harmless, so the row keeps its ticket. */
  private void release(String runId, String taskId, TaskRow task) {
    if (task.getPool() != null && task.getPoolTicket() != null) {
      outbox.release(task.getPool(), new Ticket(dagId, runId, taskId, task.getPoolTicket()));
    }
  }

  public void dropUnreadable() {
    TYPES.forEach(
        (prefix, type) ->
            table.keysUnder(prefix).stream()
                .filter(key -> table.ifReadable(key, type).isEmpty())
                .forEach(table::delete));
    for (Run run : runs.all()) {
      run.row.setHasInputs(has(Keys.inputs(run.row.getKey()), RunInputsRow.class));
    }
  }

  /** Counts the uses of each version anew. Returns the numbers of all that are stored or used. */
  public Set<Integer> recountVersions(List<Integer> stored) {
    Map<Integer, Long> uses =
        new TreeMap<>(head.getVersion() == 0 ? Map.of() : Map.of(head.getVersion(), 0L));
    runs.all().stream()
        .filter(run -> !run.isArchived())
        .forEach(run -> uses.merge(run.versionNumber(), 1L, Long::sum));
    head.getSlots()
        .getExclusions()
        .forEach(exclusion -> uses.merge(exclusion.getVersion(), 1L, Long::sum));
    stored.forEach(number -> uses.putIfAbsent(number, 0L));
    head.setVersionUses(0);
    uses.forEach((number, count) -> table.put(Keys.versionUses(number), new CounterRow(count)));
    return uses.keySet();
  }

  /** Drops what belonged to a row that has gone. */
  public void dropLeftovers() {
    dropUnless(
        Keys.TASKS,
        TaskRow.class,
        (key, task) -> has(Keys.RUNS + key.split("/", 3)[1], RunRow.class),
        (key, task) -> release("", key.split("/", 3)[2], task));
    dropUnless(
        Keys.STOPS,
        StopRow.class,
        (key, stop) -> has(Keys.RUNS + stop.getRunKey(), RunRow.class),
        (key, stop) -> stops.wrap(stop).releasePermit());
    dropUnless(
        Keys.DEAD_LETTERS,
        PointerRow.class,
        (key, letter) -> has(Keys.callback(letter.getTo()), CallbackRow.class),
        (key, letter) -> outbox.emit(Wrappers.status(dagId, key, null)));
    dropUnless(Keys.TIMERS, TimerRow.class, (key, timer) -> canFire(timer), (key, timer) -> {});
  }

  private <T extends SpecificRecord> void dropUnless(
      String prefix, Class<T> type, BiPredicate<String, T> stays, BiConsumer<String, T> dropped) {
    table
        .under(prefix, Integer.MAX_VALUE, type)
        .forEach(
            (key, row) -> {
              if (!stays.test(key, row)) {
                dropped.accept(key, row);
                table.delete(key);
              }
            });
  }

  private boolean canFire(TimerRow timer) {
    String subject = timer.getSubject();
    if (DueTimers.timerOf(timer).isEmpty()) {
      return false;
    }
    if (!timer.getRunKey().isEmpty()) {
      return has(Keys.RUNS + timer.getRunKey(), RunRow.class)
          && (subject.isEmpty() || has(Keys.task(timer.getRunKey(), subject), TaskRow.class));
    }
    return (timer.getKind() != TimerKind.STOP || has(subject, StopRow.class))
        && (timer.getKind() != TimerKind.CALLBACK
            || has(Keys.callback(subject), CallbackRow.class));
  }

  /**
   * Builds the indexes and the head's counts anew. The queue is left empty, for the caller to fill.
   */
  public void recount() {
    Stream.of(Keys.runId(""), Keys.DATED, Keys.UNFINISHED, Keys.QUEUE, Keys.PARKED)
        .flatMap(index -> table.keysUnder(index).stream())
        .forEach(table::delete);
    List<Run> all = runs.all();
    head.setQueuedRuns(0);
    head.setParkedRuns(0);
    head.setRunningRuns((int) all.stream().filter(run -> run.is(RunState.RUNNING)).count());
    head.getWaitingRuns().clear();
    head.getBackfills().clear();
    head.setStops(table.keysUnder(Keys.STOPS).size());
    head.setWatchers(table.keysUnder(Keys.WATCHES).size());
    head.setFollowers(table.keysUnder(Keys.FOLLOWERS).size());
    head.setTimersDue(Instant.EPOCH);
    for (Run run : all) {
      runs.index(run.row);
      if (!run.hasEnded()) {
        table.put(Keys.UNFINISHED + run.row.getKey(), new PointerRow(run.row.getKey()));
      }
    }
  }

  private boolean has(String key, Class<? extends SpecificRecord> type) {
    return table.get(key, type) != null;
  }
}

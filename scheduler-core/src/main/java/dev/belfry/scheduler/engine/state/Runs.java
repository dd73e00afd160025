package dev.belfry.scheduler.engine.state;

import static java.util.Comparator.comparing;

import dev.belfry.events.RunState;
import dev.belfry.events.RunType;
import dev.belfry.events.TaskState;
import dev.belfry.model.text.Times;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.WorkerId;
import dev.belfry.state.DagRow;
import dev.belfry.state.PointerRow;
import dev.belfry.state.RunRow;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds a DAG's runs: by key, by id, by slot and by their neighbours. */
public final class Runs {
  private final Scope scope;
  private final Table table;
  private final DagRow head;
  private final Map<String, Run> loaded = new HashMap<>();
  private final Set<Run> changed = new LinkedHashSet<>();

  /** Each task of a run may ask for the run before it, and a search of the store is slow. */
  private final Map<RunKey, Optional<Run>> predecessors = new HashMap<>();

  Runs(Scope scope) {
    this.scope = scope;
    this.table = scope.table();
    this.head = scope.head();
  }

  public Run get(RunKey key) {
    return get(key.text());
  }

  Run get(String key) {
    return find(key).orElseThrow();
  }

  public Optional<Run> ofSlot(Instant slot) {
    return slot.isAfter(newestSlot()) ? Optional.empty() : find(Keys.slotRun(slot));
  }

  /** Each new slot would ask the store for a row that it lacks, which is slow. */
  private Instant newestSlot() {
    Instant newest = head.getNewestSlotRun();
    if (newest == null) {
      newest =
          before(RunKey.ofSlot(Instant.ofEpochMilli(Long.MAX_VALUE)))
              .map(Run::logicalDate)
              .orElse(Instant.EPOCH);
      head.setNewestSlotRun(newest);
    }
    return newest;
  }

  public Optional<Run> withId(String runId) {
    Optional<String> slot = RunIds.dateIn(runId);
    if (slot.isEmpty()) {
      return Optional.ofNullable(table.get(Keys.runId(runId), PointerRow.class)).map(this::target);
    }
    try {
      return ofSlot(Instant.parse(slot.get())).filter(run -> run.id().equals(runId));
    } catch (DateTimeException | ArithmeticException e) {
      return Optional.empty();
    }
  }

  public Optional<TaskRun> task(String runId, String taskId) {
    return withId(runId).flatMap(run -> run.tasks().withId(taskId));
  }

  /** The task whose newest attempt this is. */
  public Optional<TaskRun> taskAt(AttemptId attempt) {
    return task(attempt.getRunId(), attempt.getTaskId())
        .filter(task -> task.attempt().number() == attempt.getAttempt());
  }

  /** The same, if that attempt is running and was granted to this worker. */
  public Optional<TaskRun> taskRunning(AttemptId attempt, WorkerId worker) {
    return taskAt(attempt)
        .filter(
            task -> task.state() == TaskState.RUNNING && worker.equals(task.attempt().worker()));
  }

  /** The default id for a run that has no slot, with a number if that id is taken. */
  public String freeId(RunType type, Instant logicalDate) {
    String id = RunIds.of(type, logicalDate);
    return withId(id).isEmpty() ? id : id + "_" + DagState.nextNumber(head);
  }

  /** The run before this key in the same chain. */
  public Optional<Run> before(RunKey key) {
    return predecessors.computeIfAbsent(
        key,
        same ->
            table
                .last(Keys.RUNS + key.chain().prefix, Keys.RUNS + key.text(), RunRow.class)
                .map(this::wrap));
  }

  public Optional<Run> after(RunKey key) {
    return table
        .first(
            Keys.RUNS + key.text() + "\0", Keys.endOf(Keys.RUNS + key.chain().prefix), RunRow.class)
        .map(this::wrap);
  }

  /** The run of either chain with the latest logical date up to this one. */
  public Optional<Run> newestBy(Instant date) {
    Instant end = date.plusMillis(1);
    Optional<Run> unscheduled =
        table.last(Keys.DATED, Keys.DATED + Keys.sortable(end), PointerRow.class).map(this::target);
    return Stream.concat(before(RunKey.ofSlot(end)).stream(), unscheduled.stream())
        .max(comparing(Run::logicalDate));
  }

  /** Up to {@code limit} runs of each chain, with logical dates from and to these. */
  public List<Run> between(Instant from, Instant to, int limit) {
    Instant end = to.plusMillis(1);
    Collection<RunRow> ofSlots =
        table
            .range(
                Keys.RUNS + Keys.slotRun(from),
                Keys.RUNS + Keys.slotRun(end),
                false,
                limit,
                RunRow.class)
            .values();
    Collection<PointerRow> unscheduled =
        table
            .range(
                Keys.DATED + Keys.sortable(from),
                Keys.DATED + Keys.sortable(end),
                false,
                limit,
                PointerRow.class)
            .values();
    return Stream.concat(ofSlots.stream().map(this::wrap), unscheduled.stream().map(this::target))
        .toList();
  }

  public List<Run> oldest(Chain chain, int limit) {
    return under(chain.prefix, limit);
  }

  /** It reads every run, so it is only for a repair. */
  public List<Run> all() {
    return under("", Integer.MAX_VALUE);
  }

  private List<Run> under(String keyPrefix, int limit) {
    return table.under(Keys.RUNS + keyPrefix, limit, RunRow.class).values().stream()
        .map(this::wrap)
        .toList();
  }

  /** The queued and running runs, read as they are asked for. */
  public Stream<Run> unfinished() {
    return unfinishedUnder("");
  }

  public Stream<Run> unfinished(Chain chain) {
    return unfinishedUnder(chain.prefix);
  }

  private Stream<Run> unfinishedUnder(String keyPrefix) {
    String end = Keys.endOf(Keys.UNFINISHED + keyPrefix);
    Function<String, Optional<Run>> firstFrom =
        from -> table.first(Keys.UNFINISHED + from, end, PointerRow.class).map(this::target);
    return Stream.iterate(
            firstFrom.apply(keyPrefix),
            Optional::isPresent,
            run -> firstFrom.apply(run.orElseThrow().row.getKey() + "\0"))
        .map(Optional::orElseThrow);
  }

  public List<Run> running() {
    return unfinished()
        .filter(run -> run.is(RunState.RUNNING))
        .limit(head.getRunningRuns())
        .toList();
  }

  /** The first run of which {@link Run#noteChange} has been called since it was last settled. */
  public Optional<Run> firstChanged() {
    return changed.isEmpty() ? Optional.empty() : Optional.of(changed.iterator().next());
  }

  public void noteSettled(Run run) {
    changed.remove(run);
  }

  /**
   * Stores a queued run on the current version. For a slot whose run is archived, it takes the
   * place of that one.
   */
  public Run add(RunType type, String runId, PlannedSlot slot, boolean replaces) {
    var row = new RunRow();
    row.setKey(
        hasSlot(type)
            ? Keys.slotRun(slot.logicalDate())
            : Keys.unscheduledRun(DagState.nextNumber(head)));
    row.setRunId(runId);
    row.setType(type);
    row.setState(RunState.QUEUED);
    row.setVersion(head.getVersion());
    row.setLogicalDate(slot.logicalDate());
    row.setDataIntervalStart(slot.intervalStart());
    row.setDataIntervalEnd(slot.intervalEnd());
    row.setLineage(List.of());
    row.setTaskSets(new HashMap<>());
    row.setTimers(new HashMap<>());
    row.setBacklogs(new HashMap<>());
    row.setClearedOrMarked(replaces);
    row.setKeySalt(head.getSequence());
    if (replaces) {
      countArchivedLess(row);
    }
    table.put(Keys.RUNS + row.getKey(), row);
    index(row);
    scope.versions().retain(row.getVersion());
    var run = new Run(scope, row, true, changed::add);
    loaded.put(row.getKey(), run);
    predecessors.clear();
    return run;
  }

  public static boolean hasSlot(RunType type) {
    return type == RunType.SCHEDULED || type == RunType.BACKFILL;
  }

  void index(RunRow row) {
    if (Chain.of(row.getKey()) == Chain.UNSCHEDULED) {
      table.put(Keys.runId(row.getRunId()), new PointerRow(row.getKey()));
      table.put(
          Keys.byDate(Keys.DATED, row.getLogicalDate(), row.getKey()),
          new PointerRow(row.getKey()));
    } else {
      head.setNewestSlotRun(Times.later(newestSlot(), row.getLogicalDate()));
    }
  }

  void removeArchived(RunRow row) {
    table.delete(Keys.RUNS + row.getKey());
    if (Chain.of(row.getKey()) == Chain.UNSCHEDULED) {
      table.delete(Keys.runId(row.getRunId()));
      table.delete(Keys.byDate(Keys.DATED, row.getLogicalDate(), row.getKey()));
    }
    loaded.remove(row.getKey());
    predecessors.clear();
    countArchivedLess(row);
  }

  private void countArchivedLess(RunRow row) {
    head.getShrunkRuns()
        .computeIfPresent(Chain.of(row.getKey()).prefix, (chain, count) -> Math.max(0, count - 1));
  }

  /** Those that this step has read or made. */
  Collection<Run> loaded() {
    return loaded.values();
  }

  void save() {
    loaded.values().forEach(run -> run.tasks().save());
  }

  Run target(PointerRow pointer) {
    return get(pointer.getTo());
  }

  Optional<Run> find(String key) {
    return Optional.ofNullable(table.get(Keys.RUNS + key, RunRow.class)).map(this::wrap);
  }

  private Run wrap(RunRow row) {
    return loaded.computeIfAbsent(row.getKey(), key -> new Run(scope, row, false, changed::add));
  }
}

package dev.belfry.scheduler.engine.state;

import dev.belfry.state.TaskRow;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The tasks of one run. A set of them is a {@link BitSet} of their places in the document. */
public final class RunTasks {
  private final Run run;
  private final boolean isNew;
  private final boolean hadQueued;
  private final Map<TaskSet, BitSet> sets = new HashMap<>();
  private final Map<Integer, TaskRun> tasks = new HashMap<>();

  RunTasks(Run run, boolean isNew) {
    this.run = run;
    this.isNew = isNew;
    this.hadQueued = hasStoredQueued();
  }

  public TaskRun at(int index) {
    TaskRun task = tasks.get(index);
    if (task == null) {
      String key = Keys.task(run.row.getKey(), run.graph().task(index).id());
      if (isNew) {
        run.scope.table().noteFree(key);
      }
      task = new TaskRun(run, index, key);
      tasks.put(index, task);
    }
    return task;
  }

  /** Empty if the run is archived, or if its version has no such task. */
  public Optional<TaskRun> withId(String id) {
    int index = run.isArchived() ? -1 : run.graph().indexOf(id);
    return index < 0 ? Optional.empty() : Optional.of(at(index));
  }

  public List<TaskRun> among(BitSet indexes) {
    return indexes.stream().mapToObj(this::at).toList();
  }

  public List<TaskRun> all() {
    return among(allIndexes());
  }

  /** Those that are in any of these sets now. */
  public List<TaskRun> in(TaskSet... any) {
    return among(indexes(any));
  }

  /** A copy, which the caller may change. */
  public BitSet indexes(TaskSet... any) {
    var union = new BitSet();
    for (TaskSet set : any) {
      union.or(live(set));
    }
    return union;
  }

  public BitSet allIndexes() {
    return run.graph().where(any -> true);
  }

  /** In a run that awaits its migration, it has the queued tasks too. */
  public BitSet running() {
    BitSet running = indexes(PhaseSet.ACTIVE);
    running.andNot(live(PhaseSet.QUEUED));
    return running;
  }

  public BitSet ended() {
    return indexes(PhaseSet.SUCCEEDED, PhaseSet.SKIPPED, PhaseSet.FAILED, PhaseSet.UPSTREAM_FAILED);
  }

  public BitSet unfinished() {
    BitSet unfinished = ended();
    unfinished.flip(0, run.graph().size());
    return unfinished;
  }

  public BitSet unsuccessful() {
    return indexes(PhaseSet.FAILED, PhaseSet.UPSTREAM_FAILED);
  }

  /** Those that are yet to be reset, cancelled or marked. */
  public BitSet awaitingChange() {
    return indexes(TaskFlag.TO_RESET, TaskFlag.TO_CANCEL, TaskFlag.TO_MARK);
  }

  public boolean anyAwaitsChange() {
    return !awaitingChange().isEmpty();
  }

  public boolean contains(TaskSet set, int index) {
    return live(set).get(index);
  }

  public boolean anyIn(TaskSet set) {
    return !live(set).isEmpty();
  }

  public int countIn(TaskSet set) {
    return live(set).cardinality();
  }

  public void flag(TaskFlag flag, BitSet indexes) {
    live(flag).or(indexes);
  }

  public void unflag(TaskFlag flag, BitSet indexes) {
    live(flag).andNot(indexes);
  }

  /** Has the conditions of these tasks looked at again. */
  public void review(BitSet indexes) {
    flag(TaskFlag.UNREVIEWED, indexes);
  }

  public void review(int index) {
    live(TaskFlag.UNREVIEWED).set(index);
  }

  public void reviewAllIn(TaskFlag flag) {
    review(live(flag));
  }

  /** The first task that awaits a review, which the caller now owes it. */
  public TaskRun takeUnreviewed() {
    BitSet unreviewed = live(TaskFlag.UNREVIEWED);
    int index = unreviewed.nextSetBit(0);
    unreviewed.clear(index);
    return at(index);
  }

  /** Whether a task that did not succeed has a deadline ahead. */
  public boolean anyAwaitsDeadline() {
    BitSet open = unsuccessful();
    open.and(run.version().withDeadline);
    return among(open).stream().anyMatch(task -> !task.peek().getTimers().isEmpty());
  }

  /** For a run that is archived. Returns false if there may be more than so many. */
  public boolean deleteRows(int limit) {
    String prefix = Keys.task(run.row.getKey(), "");
    Map<String, TaskRow> rows = run.scope.table().under(prefix, limit, TaskRow.class);
    rows.forEach(
        (key, row) -> {
          new TimerSet<TaskTimer>(
                  run.scope.timers(),
                  row.getTimers(),
                  run.row.getKey(),
                  key.substring(prefix.length()))
              .cancelAll();
          run.scope.table().delete(key);
        });
    return rows.size() < limit;
  }

  /** The ids of those that have a row. It needs no version. */
  public List<String> storedIds() {
    String prefix = Keys.task(run.row.getKey(), "");
    return run.scope.table().keysUnder(prefix).stream()
        .map(key -> key.substring(prefix.length()))
        .toList();
  }

  /** Drops all that goes by a task's place in the document. */
  public void forgetSets() {
    tasks.clear();
    sets.clear();
    run.row.getTaskSets().clear();
  }

  /** Once it is saved: whether any task was queued before this step, or is now. */
  boolean concernsQueues() {
    return hadQueued || hasStoredQueued();
  }

  private boolean hasStoredQueued() {
    return run.row.getTaskSets().containsKey(PhaseSet.QUEUED.name());
  }

  BitSet live(TaskSet name) {
    BitSet set = sets.get(name);
    if (set == null) {
      ByteBuffer bits = run.row.getTaskSets().get(name.name());
      set = bits == null ? new BitSet() : BitSet.valueOf(bits);
      sets.put(name, set);
    }
    return set;
  }

  void save() {
    Map<String, ByteBuffer> stored = new TreeMap<>(run.row.getTaskSets());
    sets.forEach(
        (name, bits) -> {
          if (bits.isEmpty()) {
            stored.remove(name.name());
          } else {
            stored.put(name.name(), ByteBuffer.wrap(bits.toByteArray()));
          }
        });
    run.row.setTaskSets(stored);
  }
}

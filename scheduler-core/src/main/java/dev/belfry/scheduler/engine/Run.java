package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;

import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.model.TaskGraph;
import dev.belfry.state.RunInputsRow;
import dev.belfry.state.RunRow;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A run during a step: its header, and its tasks as they are asked for. */
final class Run {
  final RunRow row;

  private final Step step;
  private final Map<TaskSet, BitSet> sets = new EnumMap<>(TaskSet.class);

  private final Map<Integer, TaskRun> tasks = new HashMap<>();

  /** Whether this step created it, so that none of its tasks has a stored row. */
  final boolean isNew;

  Run(Step step, RunRow row, boolean isNew) {
    this.isNew = isNew;
    this.step = step;
    this.row = row;
  }

  String key() {
    return row.getKey();
  }

  String id() {
    return row.getRunId();
  }

  boolean is(RunState state) {
    return row.getState() == state;
  }

  boolean hasSlot() {
    return Keys.chainOf(key()).equals(Keys.SLOT_CHAIN);
  }

  boolean hasEnded() {
    return !is(RunState.QUEUED) && !is(RunState.RUNNING);
  }

  /**
   * Changes when the run ends, and when someone clears, marks or replaces it. It stays the same
   * while tasks merely move on.
   */
  String standing() {
    return List.of(
            id(),
            row.getKeySalt(),
            row.getRepairs(),
            hasEnded() ? row.getState() : String.valueOf(row.getVerdict()))
        .toString();
  }

  /** Those that are under way or have succeeded. */
  Set<String> startedTasks() {
    return union(List.of(TaskSet.BEGUN, TaskSet.SUCCEEDED)).stream()
        .mapToObj(index -> graph().task(index).id())
        .collect(Collectors.toSet());
  }

  /** How each of these tasks has ended, if it has. */
  List<Optional<TaskState>> outcomesOf(List<String> taskIds) {
    return taskIds.stream()
        .map(id -> task(id).filter(TaskRun::hasEnded).map(TaskRun::state))
        .toList();
  }

  /** Not to be asked of a run that has shrunk. */
  Version version() {
    return step.versions.get(row.getVersion());
  }

  TaskGraph graph() {
    return version().graph;
  }

  Timers.Owner timers() {
    return new Timers.Owner(row.getTimers(), key(), "");
  }

  Instant startDate() {
    return requireNonNull(row.getStartDate());
  }

  RunInputsRow inputs() {
    return row.getHasInputs()
        ? requireNonNull(step.table.get(Keys.inputs(key()), RunInputsRow.class))
        : new RunInputsRow("{}", Map.of());
  }

  TaskRun task(int index) {
    TaskRun task = tasks.get(index);
    if (task == null) {
      task = TaskRun.of(step.table, this, index);
      tasks.put(index, task);
    }
    return task;
  }

  Optional<TaskRun> task(String id) {
    int index = row.getShrunk() ? -1 : graph().indexOf(id);
    return index < 0 ? Optional.empty() : Optional.of(task(index));
  }

  /** A snapshot, so the set may change meanwhile. */
  List<TaskRun> tasks(BitSet indexes) {
    return indexes.stream().mapToObj(this::task).toList();
  }

  /** The live set. */
  BitSet set(TaskSet name) {
    BitSet set = sets.get(name);
    if (set == null) {
      ByteBuffer bits = row.getTaskSets().get(name.name());
      set = bits == null ? new BitSet() : BitSet.valueOf(bits);
      sets.put(name, set);
    }
    return set;
  }

  BitSet union(List<TaskSet> names) {
    var all = new BitSet();
    for (TaskSet name : names) {
      all.or(set(name));
    }
    return all;
  }

  BitSet all() {
    return graph().where(any -> true);
  }

  BitSet unfinished() {
    BitSet unfinished = union(TaskSet.ENDINGS);
    unfinished.flip(0, graph().size());
    return unfinished;
  }

  BitSet unsuccessful() {
    return union(List.of(TaskSet.FAILED, TaskSet.UPSTREAM_FAILED));
  }

  /** Drops all that goes by a task's place in the document. */
  void forgetSets() {
    tasks.clear();
    sets.clear();
    row.getTaskSets().clear();
  }

  void saveSets() {
    Map<String, ByteBuffer> stored = new TreeMap<>(row.getTaskSets());
    sets.forEach(
        (name, bits) -> {
          if (bits.isEmpty()) {
            stored.remove(name.name());
          } else {
            stored.put(name.name(), ByteBuffer.wrap(bits.toByteArray()));
          }
        });
    row.setTaskSets(stored);
  }
}

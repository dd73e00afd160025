package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.ActionSpec;
import dev.belfry.model.Dag;
import dev.belfry.model.Plugins;
import dev.belfry.model.StoredForm;
import dev.belfry.model.TaskGraph;
import dev.belfry.model.timetable.Schedule;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One version of a DAG, with what is worth working out only once. */
final class Version {
  final int number;
  final Dag dag;
  final TaskGraph graph;
  final BitSet teardowns;
  final BitSet withDeadline;
  final BitSet lookingAtPreviousRun;

  private final Plugins plugins;
  private final Map<String, BitSet> byPool = new HashMap<>();
  private final IdentityHashMap<ActionSpec, String> actionTexts = new IdentityHashMap<>();
  private @Nullable Schedule schedule;

  Version(int number, Dag dag, Plugins plugins) {
    this.number = number;
    this.dag = dag;
    this.plugins = plugins;
    this.graph = new TaskGraph(dag.tasks());
    this.teardowns = graph.where(task -> task.order().teardownOf() != null);
    this.withDeadline = graph.where(task -> task.deadline() != null);
    this.lookingAtPreviousRun = graph.where(task -> task.order().looksAtPreviousRun());
  }

  Dag.Scheduling scheduling() {
    return dag.scheduling();
  }

  boolean hasTimetable() {
    return dag.scheduling().timetable() != null;
  }

  /** Built on first use, so that a plugin's fault cannot stop runs that are under way. */
  Schedule schedule() {
    if (schedule == null) {
      schedule =
          new Schedule(
              requireNonNull(dag.scheduling().timetable()), dag.scheduling().zone(), plugins);
    }
    return schedule;
  }

  /** The next slot up to {@code end_date}. */
  Optional<Instant> slotAfter(Instant time) {
    return schedule().next(time).filter(slot -> !slot.isAfter(endDate()));
  }

  /** The newest slot up to {@code end_date} that is due by this time. */
  Optional<Instant> newestSlotDueBy(Instant time) {
    return schedule()
        .newestDueBy(time)
        .flatMap(
            slot -> slot.isAfter(endDate()) ? schedule().atOrBefore(endDate()) : Optional.of(slot));
  }

  Instant endDate() {
    return requireNonNullElse(dag.scheduling().endDate(), Instant.MAX);
  }

  /** How many slots one step may walk over. A plugin is asked on another thread, which is slow. */
  int slotsPerStep() {
    return schedule().usesPlugin() ? 500 : 20_000;
  }

  BitSet tasksOfPool(String pool) {
    return byPool.computeIfAbsent(pool, name -> graph.where(task -> name.equals(task.pool())));
  }

  String textOf(ActionSpec action) {
    return actionTexts.computeIfAbsent(action, StoredForm::write);
  }
}

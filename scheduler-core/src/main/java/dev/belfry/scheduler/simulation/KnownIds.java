package dev.belfry.scheduler.simulation;

import dev.belfry.model.Dag;
import dev.belfry.model.text.Field;
import dev.belfry.text.Spelling;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The DAGs and tasks that a scenario publishes. A selector that names another matches nothing. */
final class KnownIds {
  private final Map<String, Set<String>> tasksByDag = new TreeMap<>();
  private final Set<String> rejected = new HashSet<>();
  private final Unused unused;

  KnownIds(Unused unused) {
    this.unused = unused;
  }

  /**
   * @param dag null if its document is invalid
   */
  void add(String dagId, @Nullable Dag dag) {
    Set<String> tasks = tasksByDag.computeIfAbsent(dagId, any -> new TreeSet<>());
    if (dag == null) {
      rejected.add(dagId);
    } else {
      dag.tasks().forEach(task -> tasks.add(task.id()));
    }
  }

  void check(Field selector) {
    Optional<String> dagId = selector.get("dag_id").text();
    check(selector.get("dag_id"), tasksByDag.keySet(), "the scenario has no DAG");
    // A scenario may show that the new task of a rejected version never runs.
    if (dagId.map(rejected::contains).orElse(!rejected.isEmpty())) {
      return;
    }
    Field taskId = selector.get("task_id");
    dagId
        .filter(tasksByDag::containsKey)
        .ifPresentOrElse(
            dag -> check(taskId, tasksByDag.getOrDefault(dag, Set.of()), dag + " has no task"),
            () -> check(taskId, allTasks(), "the scenario has no task"));
  }

  private Set<String> allTasks() {
    Set<String> all = new TreeSet<>();
    tasksByDag.values().forEach(all::addAll);
    return all;
  }

  private void check(Field id, Set<String> known, String lack) {
    id.text()
        .filter(name -> !known.contains(name))
        .ifPresent(
            name ->
                unused.report(
                    id,
                    lack + " '" + name + "', so this matches nothing",
                    Spelling.hint(name, known).orElse(null)));
  }
}

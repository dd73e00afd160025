package dev.belfry.scheduler.simulation;

import dev.belfry.model.Dag;
import dev.belfry.model.text.Field;
import dev.belfry.model.text.Spelling;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The DAGs and tasks that a scenario publishes. A selector that names another matches nothing. */
final class KnownIds {
  private final Set<String> dags = new TreeSet<>();
  private final Set<String> tasks = new TreeSet<>();

  /**
   * @param dag null if its document is invalid
   */
  void add(String dagId, @Nullable Dag dag) {
    dags.add(dagId);
    if (dag != null) {
      dag.tasks().forEach(task -> tasks.add(task.id()));
    }
  }

  void check(Field selector) {
    check(selector.get("dag_id"), dags, "DAG");
    check(selector.get("task_id"), tasks, "task");
  }

  private static void check(Field id, Set<String> known, String kind) {
    id.text()
        .filter(name -> !known.contains(name))
        .ifPresent(
            name ->
                id.warn(
                    "the scenario has no " + kind + " '" + name + "', so this matches nothing",
                    Spelling.hint(name, known).orElse(null)));
  }
}

package dev.belfry.model.document;

import dev.belfry.model.ActionSpec;
import dev.belfry.model.Hook;
import dev.belfry.model.Job;
import dev.belfry.model.Task;
import dev.belfry.model.TaskGraph;
import dev.belfry.model.TriggerRule;
import dev.belfry.text.Spelling;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Refuses each use of an output that cannot be there when it is read. */
final class OutputChecks {
  /**
   * What one action reads.
   *
   * @param task null for a callback of the DAG
   * @param hook null for the task's own action
   */
  record Uses(@Nullable String task, @Nullable Hook hook, List<TemplateScope.OutputUse> all) {}

  private final TaskGraph graph;
  private final BitSet[] ancestors;

  private OutputChecks(TaskGraph graph) {
    this.graph = graph;
    this.ancestors = new BitSet[graph.size()];
    for (int index : graph.topologicalOrder()) {
      ancestors[index] = new BitSet();
      for (int above : graph.upstream(index)) {
        ancestors[index].or(ancestors[above]);
        ancestors[index].set(above);
      }
    }
  }

  static void check(List<Task> tasks, List<Uses> readers) {
    TaskGraph graph = readers.isEmpty() || tasks.isEmpty() ? null : new TaskGraph(tasks);
    if (graph == null || !graph.cycle().isEmpty()) {
      return;
    }
    var checks = new OutputChecks(graph);
    for (Uses reader : readers) {
      reader.all().stream()
          .filter(use -> !use.task().equals(Job.ALL_OUTPUTS))
          .forEach(use -> checks.check(reader, use));
    }
  }

  private void check(Uses reader, TemplateScope.OutputUse use) {
    int writer = graph.indexOf(use.task());
    checkWritten(graph.task(writer).job().action(), use);
    if (reader.task() == null) {
      return;
    }
    int index = graph.indexOf(reader.task());
    boolean isNeeded = !use.reference().guarded();
    String problem =
        "the template uses the outputs of '" + use.task() + "', which may not have run yet";
    if (reader.hook() != null) {
      if (isNeeded
          && (ancestors[writer].get(index) || (writer == index && reader.hook() == Hook.EXECUTE))) {
        use.where().error(problem, "use | default, or a later callback");
      }
    } else if (!ancestors[index].get(writer)) {
      use.where().error(problem, "add it to the upstream of '" + reader.task() + "'");
    } else if (isNeeded && graph.task(index).rule() == TriggerRule.ALWAYS) {
      use.where().error(problem, "use | default, or a trigger_rule that waits for it");
    } else if (isNeeded && needsOnlyOne(graph.task(index))) {
      use.where().warn(problem, "use | default, or a trigger_rule that waits for it");
    }
  }

  private static boolean needsOnlyOne(Task task) {
    return task.rule().name().startsWith("ONE_") && task.upstream().size() > 1;
  }

  private static void checkWritten(ActionSpec action, TemplateScope.OutputUse use) {
    String key = use.reference().path().stream().skip(2).findFirst().orElse(null);
    if (action instanceof ActionSpec.Email || action instanceof ActionSpec.Noop) {
      if (key != null && !use.reference().guarded()) {
        String problem = "the template uses the outputs of '" + use.task() + "', which has none";
        // A no-op may stand in for a task that is yet to be written.
        if (action instanceof ActionSpec.Noop) {
          use.where().warn(problem, null);
        } else {
          use.where().error(problem, null);
        }
      }
    } else if (action instanceof ActionSpec.Http http
        && key != null
        && !key.equals(ActionSpec.Http.STATUS)
        && !http.outputs().containsKey(key)) {
      use.where()
          .error(
              "the template uses the output '"
                  + key
                  + "' of '"
                  + use.task()
                  + "', which does not set it",
              Spelling.hint(key, http.outputs().keySet())
                  .orElse("add it there, as in outputs: {" + key + ": \"{{ response.text }}\"}"));
    }
  }
}

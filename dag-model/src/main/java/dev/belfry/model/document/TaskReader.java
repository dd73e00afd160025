package dev.belfry.model.document;

import dev.belfry.model.Hook;
import dev.belfry.model.Job;
import dev.belfry.model.Limits;
import dev.belfry.model.Task;
import dev.belfry.model.TaskGraph;
import dev.belfry.model.TriggerRule;
import dev.belfry.model.text.Durations;
import dev.belfry.model.text.Field;
import dev.belfry.model.text.Scalars;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a document's tasks, and checks the graph that they form. */
final class TaskReader {
  private static final List<String> KEYS =
      Stream.of(
              JobReader.KEYS,
              Hook.ofTasks().stream().map(Hook::key).toList(),
              List.of(
                  "upstream",
                  "trigger_rule",
                  "allow_failure",
                  "poll",
                  "pool",
                  "priority",
                  "sla",
                  "deadline",
                  "depends_on_past",
                  "wait_for_downstream",
                  "wait_for",
                  "teardown_of"))
          .flatMap(List::stream)
          .toList();

  private static final Map<String, String> HINTS =
      Map.ofEntries(
          Map.entry("bash_command", "use shell"),
          Map.entry("command", "use shell"),
          Map.entry("run", "use shell"),
          Map.entry("depends_on", "use upstream"),
          Map.entry("dependencies", "use upstream"),
          Map.entry("needs", "use upstream"),
          Map.entry("timeout", "use execution_timeout"),
          Map.entry("priority_weight", "use priority"),
          Map.entry("retry_exponential_backoff", "use retry_backoff: 2"),
          Map.entry("owner", "owner is a key of the DAG"),
          Map.entry("start_date", "start_date is a key of the DAG"));

  private static final Duration WAIT_TIMEOUT = Duration.ofDays(7);

  private enum IfFailed {
    WAIT,
    FAIL
  }

  private final Field defaults;
  private final JobReader jobs;
  private final Set<String> ids;
  private final int dagPriority;

  TaskReader(Field defaults, JobReader jobs, Set<String> ids, Field dagPriority) {
    this.dagPriority = priority(dagPriority, 0);
    this.defaults = defaults.withKeys(KEYS, HINTS);
    this.jobs = jobs;
    this.ids = ids;
  }

  List<Task> read(Field mapping) {
    List<Field> fields = mapping.required().entries();
    if (mapping.isMapping() && fields.isEmpty()) {
      mapping.error("a DAG needs at least one", null);
    }
    if (fields.size() > Limits.TASKS) {
      mapping.error("there are " + fields.size() + ", over the limit of " + Limits.TASKS, null);
      return List.of();
    }
    if (jobs.inheritedSize() * fields.size() > Limits.NORMALIZED_BYTES) {
      (defaults.isSet() ? defaults : mapping)
          .error(
              "applied to every task, they are over the limit of "
                  + (Limits.NORMALIZED_BYTES >> 20)
                  + " MB",
              null);
      return List.of();
    }
    List<Task> tasks = fields.stream().map(this::checkedTask).toList();
    checkForCycle(new TaskGraph(tasks), fields);
    return tasks;
  }

  private Task checkedTask(Field written) {
    int errorsBefore = written.problems().errorCount();
    Task task = task(written);
    if (written.problems().errorCount() == errorsBefore) {
      new TaskChecks(written, task).check();
    }
    return task;
  }

  private Task task(Field task) {
    task.withKeys(KEYS, HINTS).attempt(() -> Scalars.id(task.name()));
    Function<String, Field> keys = key -> JobReader.inherited(task, defaults, key);
    Job job = jobs.task(task);
    var order =
        new Task.Order(
            keys.apply("depends_on_past").flag(false),
            keys.apply("wait_for_downstream").flag(false),
            waits(keys.apply("wait_for")),
            keys.apply("teardown_of").as(id -> existing(id, task)).orElse(null));
    TriggerRule rule =
        keys.apply("trigger_rule")
            .choice(List.of(TriggerRule.values()))
            .orElse(TriggerRule.ALL_SUCCESS);
    if (order.teardownOf() != null) {
      order = new Task.Order(false, false, List.of(), order.teardownOf());
      rule = TriggerRule.ALL_DONE;
    }
    return new Task(
        task.name(),
        job,
        keys.apply("upstream").each(id -> existing(id, task)).stream().distinct().toList(),
        rule,
        order,
        keys.apply("allow_failure").flag(false),
        poll(task.get("poll").over(defaults.get("poll"))),
        keys.apply("pool").as(Scalars::id).orElse(null),
        priority(keys.apply("priority"), dagPriority),
        keys.apply("sla").positiveDuration().orElse(null),
        keys.apply("deadline").positiveDuration().orElse(null),
        jobs.callbacks(task.name(), keys));
  }

  private static int priority(Field field, int inherited) {
    return field.number(-Limits.PRIORITY, Limits.PRIORITY).orElse(inherited);
  }

  private String existing(String id, Field from) {
    if (!ids.contains(Scalars.id(id))) {
      throw new InvalidValue(
          "there is no task '" + id + "'",
          from.problems().isFull() ? null : Spelling.hint(id, ids).orElse(null));
    }
    return id;
  }

  private static Task.@Nullable Poll poll(Field poll) {
    if (!poll.isSet()) {
      return null;
    }
    poll.withKeys(List.of("every", "timeout"));
    Duration every = poll.get("every").required().positiveDuration().orElse(Duration.ZERO);
    Duration timeout = poll.get("timeout").required().positiveDuration().orElse(Duration.ZERO);
    if (!timeout.isZero() && every.compareTo(timeout) >= 0) {
      poll.error(
          "the timeout is over before the second try, so it never polls",
          "make timeout longer than every");
    }
    return new Task.Poll(every, timeout);
  }

  private static List<Task.WaitFor> waits(Field list) {
    if (list.items().size() > Limits.WAITS_PER_TASK) {
      list.error("it is over the limit of " + Limits.WAITS_PER_TASK + " conditions", null);
    }
    return list.items().stream().map(TaskReader::waitFor).toList();
  }

  private static Task.WaitFor waitFor(Field wait) {
    Field dag =
        wait.isMapping()
            ? wait.withKeys(List.of("dag", "task", "offset", "all_since", "if_failed", "timeout"))
                .get("dag")
                .required()
            : wait;
    return new Task.WaitFor(
        dag.as(Scalars::id).orElse(""),
        wait.get("task").as(Scalars::id).orElse(null),
        wait.get("offset").as(Durations::signed).orElse(Duration.ZERO),
        wait.get("all_since").positiveDuration().orElse(null),
        wait.get("if_failed").choice(List.of(IfFailed.values())).orElse(IfFailed.WAIT)
            == IfFailed.FAIL,
        wait.get("timeout").positiveDuration().orElse(WAIT_TIMEOUT));
  }

  private static void checkForCycle(TaskGraph graph, List<Field> fields) {
    List<String> cycle = graph.cycle();
    if (!cycle.isEmpty()) {
      Field task = fields.get(graph.indexOf(cycle.get(0)));
      task.problems()
          .error(
              task.get("upstream").place(),
              "the tasks form a cycle: " + String.join(" -> ", cycle),
              cycle.stream().anyMatch(id -> graph.isTeardown(graph.indexOf(id)))
                  ? "check upstream, and that teardown_of is on the task that cleans up and names the one that sets up"
                  : "remove one of these upstream edges");
    }
  }
}

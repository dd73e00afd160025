package dev.belfry.console.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.console.api.Parameters;
import dev.belfry.console.query.LogText;
import dev.belfry.console.query.Page;
import dev.belfry.console.query.Queries;
import dev.belfry.console.query.RunInfo;
import dev.belfry.console.query.RunQueries;
import dev.belfry.console.query.TaskQueries;
import dev.belfry.console.query.WaitQueries;
import dev.belfry.events.TaskState;
import dev.belfry.templates.web.Escapes;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A run, and one of its tasks. */
record RunPages(Queries queries) {
  Map<String, ?> run(Parameters given) {
    RunInfo run = runOf(given);
    TaskQueries tasks = queries.tasks();
    Map<String, String> states = tasks.states(run);
    Page<TaskQueries.TaskInfo> page =
        tasks.search(
            run, states, given.state(TaskState.class), given.text("q"), given.page(Pages.ROWS));
    List<RunQueries.ExecutionInfo> executions =
        queries.runs().executions(run.dagId(), List.of(run.runId()));
    Map<String, Object> values = new HashMap<>();
    values.put("dag", queries.dags().get(run.dagId()));
    values.put("run", run);
    values.put("states", states);
    values.put(
        "counts",
        states.values().stream()
            .collect(
                Collectors.groupingBy(Function.identity(), TreeMap::new, Collectors.counting())));
    values.put("tasks", page);
    values.put("formerTasks", tasks.formerIds(run, states.keySet()));
    values.put("misses", tasks.misses(run));
    values.put("executions", executions);
    values.put("repairs", queries.runs().repairs(run));
    values.put(
        "gantt",
        Gantt.of(
            run,
            executions,
            tasks.attempts(run, page.items().stream().map(TaskQueries.TaskInfo::taskId).toList()),
            new RunLimits(queries.dags()),
            queries.clock().instant()));
    values.put(
        "graph", queries.dags().definition(run.dagId(), run.dagVersion()).flatMap(GraphLayout::of));
    // The graph already shows which tasks are running, and which come after them.
    values.put(
        "waits",
        waitsOf(
            run,
            wait ->
                wait.taskId() == null
                    || !(isWithin(run, wait) || "running".equals(states.get(wait.taskId())))));
    values.put("unlisted", run.hasEnded() ? 0 : queries.waits().unlisted(run.dagId(), run.runId()));
    values.put("signals", queries.events().signals(run.dagId(), run.runId()));
    return values;
  }

  Map<String, ?> task(Parameters given) {
    RunInfo run = runOf(given);
    TaskQueries.TaskInfo task = queries.tasks().get(run, given.path("task"));
    int number = attemptOf(given, task);
    LogText log = queries.logs().text(run, task.taskId(), number);
    return Map.of(
        "dag", queries.dags().get(run.dagId()),
        "run", run,
        "task", task,
        "isFormer", !queries.tasks().idsOf(run).contains(task.taskId()),
        "misses", queries.tasks().misses(run).getOrDefault(task.taskId(), List.of()),
        "attempts",
            new AttemptChoice(queries.tasks().attempts(run, List.of(task.taskId())), number),
        "log",
            LogView.of(
                log,
                given.number("page", 0, Integer.MAX_VALUE - 2, -1),
                given.number("at", 0, Integer.MAX_VALUE, -1)),
        "found", Optional.ofNullable(given.text("find")).map(text -> LogSearch.of(log, text)),
        "action", queries.logs().action(run, task.taskId(), number),
        "waits",
            waitsOf(
                run,
                wait ->
                    (wait.taskId() == null
                            ? task.state().equals("pending")
                            : wait.taskId().equals(task.taskId()))
                        && !task.state().equals("running")));
  }

  /** The whole log, as the attempt printed it. */
  void download(Context context) throws IOException {
    var given = new Parameters(context);
    RunInfo run = runOf(given);
    TaskQueries.TaskInfo task = queries.tasks().get(run, given.path("task"));
    int attempt = attemptOf(given, task);
    LogText log = queries.logs().text(run, task.taskId(), attempt);
    context
        .contentType("text/plain; charset=utf-8")
        .header(
            "Content-Disposition",
            "attachment; filename*=UTF-8''"
                + Escapes.url(
                    String.join("-", run.dagId(), run.runId(), task.taskId(), attempt + ".log")));
    for (int page = log.firstPage(); page <= log.lastPage(); page++) {
      context.outputStream().write(log.page(page).getBytes(UTF_8));
    }
  }

  private List<WaitQueries.WaitInfo> waitsOf(RunInfo run, Predicate<WaitQueries.Waiter> isShown) {
    return run.hasEnded() ? List.of() : queries.waits().of(run.dagId(), run.runId(), isShown);
  }

  private static boolean isWithin(RunInfo run, WaitQueries.Waiter wait) {
    WaitQueries.Place awaited = wait.awaited();
    return awaited != null
        && awaited.dagId().equals(run.dagId())
        && run.runId().equals(awaited.runId());
  }

  private RunInfo runOf(Parameters given) {
    return queries.runs().get(given.path("dag"), given.path("run"));
  }

  private static int attemptOf(Parameters given, TaskQueries.TaskInfo task) {
    return given.number("attempt", 1, Integer.MAX_VALUE, task.attempt());
  }
}

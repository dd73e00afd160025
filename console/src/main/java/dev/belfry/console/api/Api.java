package dev.belfry.console.api;

import static java.time.ZoneOffset.UTC;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.belfry.console.query.Attention;
import dev.belfry.console.query.DagChoice;
import dev.belfry.console.query.DagQueries;
import dev.belfry.console.query.DagQueries.DagInfo;
import dev.belfry.console.query.LogQueries;
import dev.belfry.console.query.Page;
import dev.belfry.console.query.Queries;
import dev.belfry.console.query.RunInfo;
import dev.belfry.console.query.RunQueries;
import dev.belfry.console.query.StatusQueries;
import dev.belfry.console.query.TaskQueries;
import dev.belfry.console.query.Vitals;
import dev.belfry.console.query.WaitQueries;
import dev.belfry.events.TaskState;
import dev.belfry.schemas.Event;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Everything under {@code /api/v1}. */
public final class Api {
  static final String ROOT = "/api/v1";

  static final String DAG = "/dags/{dag_id}";
  static final String RUN = DAG + "/runs/{run_id}";
  private static final String TASK = RUN + "/tasks/{task_id}";

  static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .addModule(new JavaTimeModule())
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .build();

  record SlotInfo(
      Instant logicalDate, Instant runAfter, Instant dataIntervalStart, Instant dataIntervalEnd) {}

  private final Queries queries;
  private final List<Endpoint> endpoints;

  public Api(Queries queries, Sender sender) {
    this.queries = queries;
    this.endpoints =
        Stream.of(ofInstallation(), ofDags(), ofRuns(), new CommandEndpoints(sender).all())
            .flatMap(List::stream)
            .toList();
  }

  public void addTo(RoutesConfig routes) {
    routes.get(ROOT + "/openapi.json", context -> respond(context, OpenApi.describe(endpoints)));
    for (Endpoint endpoint : endpoints) {
      routes.addHttpHandler(
          HandlerType.findOrCreate(endpoint.method()),
          ROOT + endpoint.path(),
          context -> {
            requireKnown(context.queryParamMap().keySet(), endpoint.query(), "parameter");
            Supplier<Object> answer = () -> endpoint.handler().apply(new Parameters(context));
            respond(
                context,
                endpoint.method().equals("GET")
                    ? queries.database().atOneMoment(answer)
                    : answer.get());
          });
    }
  }

  public static void respond(Context context, Object body) {
    try {
      context.contentType("application/json").result(MAPPER.writeValueAsBytes(body));
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  private List<Endpoint> ofInstallation() {
    StatusQueries statuses = queries.statuses();
    return List.of(
        Endpoint.one(
            "/health",
            "Which roles are alive",
            "",
            Vitals.Health.class,
            given -> queries.vitals().health()),
        Endpoint.paged(
            "/attention",
            "What needs attention now, by kind",
            "",
            Attention.Concern.class,
            (given, page) -> page.from(queries.attention().concerns())),
        Endpoint.paged(
            "/attention/{kind}",
            "All that is counted for one kind, newest first",
            "dag_id",
            Attention.Item.class,
            (given, page) -> queries.attention().list(given.trouble(), given.text("dag_id"), page)),
        Endpoint.paged(
            "/events",
            "Events, newest first",
            "dag_id type state since until",
            Map.class,
            (given, page) ->
                queries.events().search(given.events(named(given), UTC), page).map(Event::toMap)),
        Endpoint.paged(
            "/workers",
            "The workers heard of in the last day",
            "",
            StatusQueries.WorkerInfo.class,
            (given, page) ->
                page.from(statuses.workers(), StatusQueries.WorkerInfo::name, String.class)),
        Endpoint.paged(
            "/queues",
            "The queues that they serve, and those in which tasks wait",
            "",
            StatusQueries.QueueInfo.class,
            (given, page) ->
                page.from(statuses.queues(), StatusQueries.QueueInfo::name, String.class)),
        Endpoint.paged(
            "/pools",
            "The pools that are set or used",
            "",
            StatusQueries.PoolInfo.class,
            (given, page) ->
                page.from(statuses.pools(), StatusQueries.PoolInfo::name, String.class)),
        Endpoint.paged(
            "/dead-letters",
            "The callbacks that have used up their retries",
            "dag_id",
            StatusQueries.DeadLetterInfo.class,
            (given, page) -> statuses.deadLetters(named(given), page)));
  }

  private List<Endpoint> ofDags() {
    DagQueries dags = queries.dags();
    return List.of(
        Endpoint.paged(
            "/dags",
            "The published DAGs",
            "q owner tag",
            DagInfo.class,
            (given, page) ->
                dags.search(
                    new DagQueries.Filter(given.text("q"), given.text("owner"), given.text("tag")),
                    page)),
        Endpoint.one(DAG, "One DAG", "", DagInfo.class, this::dag),
        Endpoint.paged(
            DAG + "/versions",
            "Its documents, newest first",
            "",
            DagQueries.VersionInfo.class,
            (given, page) -> dags.versions(given.path("dag_id"), page)),
        Endpoint.paged(
            DAG + "/slots",
            "Its slots after a logical date, or those to come",
            "after",
            SlotInfo.class,
            this::slots),
        Endpoint.paged(
            DAG + "/skipped",
            "Its skipped slots, newest first",
            "from to",
            DagQueries.SkipInfo.class,
            this::skips),
        Endpoint.paged(
            DAG + "/waits",
            "What its schedule is waiting for",
            "",
            WaitQueries.WaitInfo.class,
            (given, page) -> page.from(queries.waits().of(dag(given).dagId(), null))),
        Endpoint.paged(
            DAG + "/backfills",
            "Its backfills under way",
            "",
            StatusQueries.BackfillInfo.class,
            (given, page) -> page.from(queries.statuses().backfills(dag(given).dagId()))));
  }

  private List<Endpoint> ofRuns() {
    RunQueries runs = queries.runs();
    TaskQueries tasks = queries.tasks();
    LogQueries logs = queries.logs();
    return List.of(
        Endpoint.paged(
            "/runs",
            "The runs that changed last",
            "state from to",
            RunInfo.class,
            (given, page) -> runs.search(given.runs(DagChoice.ALL, UTC), page)),
        Endpoint.paged(
            DAG + "/runs",
            "A DAG's runs, by logical date, newest first",
            "state from to",
            RunInfo.class,
            (given, page) ->
                runs.search(given.runs(DagChoice.exactly(dag(given).dagId()), UTC), page)),
        Endpoint.one(RUN, "One run", "", RunInfo.class, this::run),
        Endpoint.paged(
            RUN + "/executions",
            "Each time that it ran, oldest first",
            "",
            RunQueries.ExecutionInfo.class,
            (given, page) ->
                page.from(runs.executions(run(given).dagId(), List.of(given.path("run_id"))))),
        Endpoint.paged(
            RUN + "/repairs",
            "Its last 100 clears, marks and cancellations",
            "",
            RunQueries.RepairInfo.class,
            (given, page) -> page.from(runs.repairs(run(given)))),
        Endpoint.paged(
            RUN + "/waits",
            "What it is waiting for",
            "",
            WaitQueries.WaitInfo.class,
            (given, page) ->
                page.from(queries.waits().of(run(given).dagId(), given.path("run_id")))),
        Endpoint.paged(
            RUN + "/signals",
            "Its last 200 misses, warnings and attempts at callbacks",
            "",
            Map.class,
            (given, page) ->
                page.from(queries.events().signals(run(given).dagId(), given.path("run_id")))
                    .map(Event::toMap)),
        Endpoint.paged(
            RUN + "/tasks",
            "Its tasks, in the document's order",
            "state q",
            TaskQueries.TaskInfo.class,
            (given, page) ->
                tasks.search(
                    run(given),
                    tasks.states(run(given)),
                    given.state(TaskState.class),
                    given.text("q"),
                    page)),
        Endpoint.paged(
            TASK + "/attempts",
            "A task's attempts",
            "",
            TaskQueries.AttemptInfo.class,
            (given, page) -> page.from(tasks.attempts(run(given), List.of(task(given).taskId())))),
        Endpoint.one(
            TASK + "/action",
            "What an attempt ran, with its templates filled in; by default the latest",
            "attempt",
            LogQueries.ActionInfo.class,
            given ->
                logs.action(
                    run(given),
                    given.path("task_id"),
                    given.number("attempt", 1, Integer.MAX_VALUE, task(given).attempt()))),
        Endpoint.one(
            TASK + "/log",
            "A stretch of an attempt's log; by default the start of the latest",
            "attempt after",
            LogQueries.LogPart.class,
            given ->
                logs.part(
                    run(given),
                    given.path("task_id"),
                    given.number("attempt", 1, Integer.MAX_VALUE, task(given).attempt()),
                    given.number("after", 0, Integer.MAX_VALUE, 0))));
  }

  static void requireKnown(Collection<String> given, List<String> known, String what) {
    for (String name : given) {
      if (!known.contains(name)) {
        throw new InvalidValue(
            "there is no " + what + " '" + name + "'", Spelling.hint(name, known).orElse(null));
      }
    }
  }

  private Page<DagQueries.SkipInfo> skips(Parameters given, Page.Request page) {
    String dagId = dag(given).dagId();
    Parameters.Range range = given.range("from", "to", UTC);
    return queries.dags().skips(dagId, range.from(), range.to(), page);
  }

  private Page<SlotInfo> slots(Parameters given, Page.Request page) {
    if (page.start() > 10_000) {
      throw new InvalidValue("a page may start 10000 slots ahead at most", "use after");
    }
    return page.from(
            queries
                .dags()
                .slots(dag(given), given.from("after", UTC), (int) page.start() + page.limit() + 1))
        .uncounted()
        .map(
            slot ->
                new SlotInfo(
                    slot.logicalDate(), slot.runAfter(), slot.intervalStart(), slot.intervalEnd()));
  }

  private DagInfo dag(Parameters given) {
    return queries.dags().get(given.path("dag_id"));
  }

  private RunInfo run(Parameters given) {
    return queries.runs().get(given.path("dag_id"), given.path("run_id"));
  }

  private TaskQueries.TaskInfo task(Parameters given) {
    return queries.tasks().get(run(given), given.path("task_id"));
  }

  private static DagChoice named(Parameters given) {
    return DagChoice.exactly(given.text("dag_id"));
  }
}

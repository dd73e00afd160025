package dev.belfry.console.store;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.Topic;
import dev.belfry.console.query.Attention;
import dev.belfry.console.query.Cursor;
import dev.belfry.console.query.DagChoice;
import dev.belfry.console.query.EventQueries;
import dev.belfry.console.query.Page;
import dev.belfry.console.query.Queries;
import dev.belfry.console.query.RunInfo;
import dev.belfry.console.query.RunQueries;
import dev.belfry.console.query.TaskQueries;
import dev.belfry.console.query.Trouble;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.events.SlaKind;
import dev.belfry.events.SlaMissed;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.scheduler.Simulated;
import dev.belfry.scheduler.engine.RandomNight;
import dev.belfry.schemas.AvroJson;
import dev.belfry.schemas.Event;
import dev.belfry.text.Spelling;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FoldPropertiesTest {
  private static final List<String> TABLES =
      List.of(
          "dags",
          "versions",
          "skips",
          "runs",
          "tasks",
          "executions",
          "attempts",
          "repairs",
          "late",
          "task_misses",
          "events",
          "statuses");

  @TempDir Path folder;

  static LongStream seeds() {
    return new Random(16).longs(25, 0, 1_000_000_000);
  }

  /** It stops while runs are under way. */
  private static Simulated night(long seed) {
    var night = new RandomNight(seed);
    return Simulated.run(
        night.text(
            RandomNight.START.plus(Duration.ofMinutes(seed % 2 == 0 ? 30 * 60 : 9 * 60 + 7))));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theRowsDoNotDependOnHowTopicsInterleaveOrWhereBatchesEnd(long seed) throws Exception {
    List<SpecificRecord> records =
        night(seed).all(SpecificRecord.class).stream().filter(ReadModel::isRead).toList();
    try (var inOrder = new ReadModel(folder.resolve("a.db"));
        var shuffled = new ReadModel(folder.resolve("b.db"))) {
      inOrder.take(records);
      var random = new Random(seed);
      List<Deque<SpecificRecord>> topics =
          new ArrayList<>(
              records.stream()
                  .collect(
                      Collectors.groupingBy(
                          Topic::of, TreeMap::new, Collectors.toCollection(ArrayDeque::new)))
                  .values());
      while (!topics.isEmpty()) {
        Deque<SpecificRecord> topic = topics.get(random.nextInt(topics.size()));
        shuffled.take(
            Stream.generate(topic::poll)
                .limit(Math.min(topic.size(), 1 + random.nextInt(1 << random.nextInt(8))))
                .toList());
        topics.removeIf(Deque::isEmpty);
      }
      TABLES.forEach(
          table -> assertThat(rows(shuffled, table)).as(table).isEqualTo(rows(inOrder, table)));
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theQueriesAgreeWithTheEvents(long seed) throws Exception {
    Simulated night = night(seed);
    try (var model = new ReadModel(folder.resolve("a.db"))) {
      model.now = RandomNight.START.plus(Duration.ofDays(1));
      model.take(night.all(SpecificRecord.class));
      List<RunInfo> runs =
          all(page -> model.queries.runs().search(RunQueries.Filter.of(DagChoice.ALL), page));
      assertThat(runs)
          .extracting(run -> run.dagId() + run.runId())
          .containsExactlyInAnyOrderElementsOf(
              night.all(DagRunStateChanged.class).stream()
                  .map(run -> run.getDagId() + run.getRunId())
                  .distinct()
                  .toList());
      runs.forEach(run -> check(run, night, model.queries));
      assertThat(events(model)).isEqualTo(byId(night.events()));
      for (Attention.Concern concern : model.queries.attention().concerns()) {
        Trouble kind = Spelling.choice(concern.kind(), List.of(Trouble.values()));
        assertThat(all(page -> model.queries.attention().list(kind, null, page)))
            .as(concern.kind())
            .hasSize((int) concern.count())
            .doesNotHaveDuplicates()
            .noneMatch(item -> item.text().isEmpty());
      }
    }
  }

  private static void check(RunInfo run, Simulated night, Queries queries) {
    List<DagRunStateChanged> changes =
        night.all(DagRunStateChanged.class).stream()
            .filter(
                event ->
                    event.getDagId().equals(run.dagId()) && event.getRunId().equals(run.runId()))
            .toList();
    List<TaskStateChanged> ofTasks =
        night.all(TaskStateChanged.class).stream()
            .filter(
                event ->
                    event.getDagId().equals(run.dagId()) && event.getRunId().equals(run.runId()))
            .toList();
    List<SlaMissed> misses =
        night.all(SlaMissed.class).stream()
            .filter(
                event ->
                    event.getDagId().equals(run.dagId()) && run.runId().equals(event.getRunId()))
            .toList();
    assertThat(run.state()).isEqualTo(AvroJson.word(changes.get(changes.size() - 1).getState()));
    assertThat(run.slaMissed())
        .isEqualTo(misses.stream().anyMatch(miss -> miss.getKind() == SlaKind.RUN));
    assertThat(run.taskMissed())
        .isEqualTo(misses.stream().anyMatch(miss -> miss.getTaskId() != null));
    assertThat(queries.runs().executions(run.dagId(), List.of(run.runId())))
        .extracting(RunQueries.ExecutionInfo::startDate)
        .isEqualTo(
            changes.stream()
                .filter(event -> event.getState() == RunState.RUNNING)
                .map(DagRunStateChanged::getStartDate)
                .distinct()
                .toList());
    Map<String, String> last = new HashMap<>();
    ofTasks.forEach(event -> last.put(event.getTaskId(), AvroJson.word(event.getState())));
    queries
        .tasks()
        .states(run)
        .forEach(
            (task, state) ->
                assertThat(state)
                    .as("%s %s", run, task)
                    .isEqualTo(last.getOrDefault(task, "pending")));
    List<TaskQueries.AttemptInfo> attempts =
        queries.tasks().attempts(run, List.copyOf(last.keySet()));
    assertThat(attempts)
        .extracting(attempt -> attempt.taskId() + attempt.attempt())
        .containsExactlyInAnyOrderElementsOf(
            ofTasks.stream()
                .filter(event -> event.getState() == TaskState.RUNNING)
                .map(event -> event.getTaskId() + event.getAttempt())
                .toList());
    assertThat(
            attempts.stream()
                .filter(attempt -> attempt.endDate() == null)
                .map(TaskQueries.AttemptInfo::taskId))
        .containsExactlyInAnyOrderElementsOf(
            last.keySet().stream().filter(task -> last.get(task).equals("running")).toList());
  }

  /** Pages forwards to the end, and checks that Previous leads back through the same pages. */
  private static <T> List<T> all(Function<Page.Request, Page<T>> list) {
    List<T> items = new ArrayList<>();
    for (Page<T> page = list.apply(Page.Request.first(37)); ; ) {
      items.addAll(page.items());
      if (page.nextCursor() == null) {
        assertThat(page.total()).isEqualTo(items.size());
        return items;
      }
      Page<T> next = list.apply(new Page.Request(0, 37, Cursor.parse(page.nextCursor())));
      assertThat(list.apply(new Page.Request(0, 37, Cursor.parse(next.previousCursor()))).items())
          .isEqualTo(page.items());
      assertThat(list.apply(new Page.Request(items.size(), 37, null)).items())
          .isEqualTo(next.items());
      page = next;
    }
  }

  private static Map<String, SpecificRecord> events(ReadModel model) {
    var everything = new EventQueries.Filter(DagChoice.ALL, null, null, null, null);
    return byId(all(page -> model.queries.events().search(everything, page)));
  }

  private static Map<String, SpecificRecord> byId(List<Event> events) {
    return events.stream().collect(Collectors.toMap(Event::id, Event::record));
  }

  /** Without an event's place in the packs, which follows the order of reading. */
  private static List<String> rows(ReadModel model, String table) {
    String columns =
        model.database.list(String.class, "select name from pragma_table_info(?)", table).stream()
            .filter(name -> !List.of("pack", "start").contains(name))
            .map(name -> "quote(" + name + ")")
            .collect(joining(" || "));
    return model.database.list(
        String.class, "select " + columns + " from " + table + " order by 1");
  }
}

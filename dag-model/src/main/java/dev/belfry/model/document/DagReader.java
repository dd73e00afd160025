package dev.belfry.model.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.belfry.model.Dag;
import dev.belfry.model.Hook;
import dev.belfry.model.Job;
import dev.belfry.model.Limits;
import dev.belfry.model.Plugins;
import dev.belfry.model.ScheduleSpec;
import dev.belfry.model.Task;
import dev.belfry.model.template.Offered;
import dev.belfry.model.text.Durations;
import dev.belfry.model.text.Field;
import dev.belfry.model.text.Node;
import dev.belfry.model.text.Problems;
import dev.belfry.model.text.Scalars;
import dev.belfry.model.text.Times;
import dev.belfry.model.text.YamlText;
import dev.belfry.schemas.Json;
import dev.belfry.text.InvalidValue;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads DAG documents, and reports all that is wrong with each. */
public final class DagReader {
  /**
   * What a document may refer to.
   *
   * @param folder where its calendar files are; null where there can be none
   * @param plugins null to take timetable plugins on trust, as a client without their jars must
   */
  public record Surroundings(@Nullable Path folder, @Nullable Plugins plugins, Instant now) {
    public Surroundings beside(Path file) {
      return new Surroundings(file.toAbsolutePath().getParent(), plugins, now);
    }
  }

  private static final List<String> KEYS =
      Stream.concat(
              Stream.of(
                  "dag_id",
                  "tasks",
                  "description",
                  "owner",
                  "tags",
                  "schedule",
                  "timezone",
                  "start_date",
                  "end_date",
                  "catchup",
                  "max_lateness",
                  "start_paused",
                  "allow_manual",
                  "max_active_runs",
                  "max_active_tasks",
                  "priority",
                  "depends_on_previous_run",
                  "sla",
                  "deadline",
                  "long_running",
                  "dagrun_timeout",
                  "params",
                  "env",
                  "default_args"),
              Hook.ofDags().stream().map(Hook::key))
          .toList();

  private static final Map<String, String> HINTS =
      Map.of(
          "schedule_interval",
          "use schedule",
          "timetable",
          "use schedule",
          "cron",
          "use schedule",
          "concurrency",
          "use max_active_tasks",
          "name",
          "use dag_id",
          "priority_weight",
          "use priority",
          "sla_miss_callback",
          "use on_sla_miss_callback",
          "is_paused_upon_creation",
          "use start_paused",
          "retries",
          "put it under default_args",
          "depends_on_past",
          "put it under default_args");

  private static final int DEFAULT_LIMIT = 16;

  private final Field root;
  private final Surroundings surroundings;
  private final ZoneId zone;
  private final DaysReader days;
  private boolean hasUnreadableTimetable;

  private DagReader(Field root, Surroundings surroundings) {
    this.root = root;
    this.surroundings = surroundings;
    this.zone = root.get("timezone").as(Times::zone).orElse(ZoneId.of("UTC"));
    this.days = new DaysReader(zone, surroundings);
  }

  /** All the documents in a text. */
  public static List<DagDocument> readAll(String text, Surroundings surroundings) {
    return YamlText.parse(text, Limits.DOCUMENT_BYTES).stream()
        .map(document -> read(document, surroundings, false))
        .toList();
  }

  /** A text that must be one document, as a record of the dags topic must. */
  public static DagDocument readOne(String text, Surroundings surroundings) {
    List<DagDocument> documents = readAll(text, surroundings);
    if (documents.isEmpty()) {
      return DagDocument.unreadable(text, new InvalidValue("the document is empty"));
    }
    return documents.size() == 1
        ? documents.get(0)
        : documents
            .get(0)
            .rejected(
                "expected one document, but found " + documents.size(),
                "send each DAG as a record of its own");
  }

  /** One action with its retry keys, as a callback is written. */
  public static Job readCallback(Field callback) {
    return new JobReader(callback.keeping(key -> false), new TemplateChecks(Offered.TO_LISTENERS))
        .listener(callback);
  }

  /**
   * A document that some release has published. What this one would refuse in it is reported, and
   * does not hide the DAG.
   */
  public static DagDocument readPublished(String text) {
    return YamlText.parse(text, Limits.DOCUMENT_BYTES).stream()
        .findFirst()
        .map(document -> read(document, new Surroundings(null, null, Instant.now()), true))
        .orElseGet(() -> DagDocument.unreadable(text, new InvalidValue("the document is empty")));
  }

  /** A document inside another, as in a scenario. */
  public static DagDocument readInline(Field inline, Surroundings surroundings) {
    DagDocument alone = readOne(inline.toYaml(), surroundings);
    if (alone.problems().isEmpty()) {
      return alone;
    }
    // Read again in place, for the lines of the file that the user has.
    var problems = new Problems();
    Field root = Field.root("the DAG", inline.node(), problems).withKeys(KEYS, HINTS);
    if (root.isMapping()) {
      new DagReader(root, surroundings).dag();
    }
    return new DagDocument(
        alone.dagId(),
        alone.dag(),
        alone.text(),
        inline.node().line(),
        problems.all().isEmpty() ? alone.problems() : problems.all());
  }

  private static DagDocument read(
      YamlText.Document document, Surroundings surroundings, boolean despiteErrors) {
    Problems problems = document.problems();
    Node node = document.root();
    if (node == null) {
      return new DagDocument(null, null, document.text(), 1, problems.all());
    }
    Field root = Field.root("the DAG", node, problems).withKeys(KEYS, HINTS);
    if (!root.isMapping()) {
      return new DagDocument(null, null, document.text(), node.line(), problems.all());
    }
    var reader = new DagReader(root, surroundings);
    Dag dag = reader.dag();
    if (despiteErrors && reader.hasUnreadableTimetable) {
      dag = withoutTimetable(dag);
    }
    String text = reader.withDatesInlined(document);
    if (text.getBytes(UTF_8).length > Limits.DOCUMENT_BYTES) {
      problems.error(
          node, "the document is over the limit of " + (Limits.DOCUMENT_BYTES >> 10) + " KB", null);
    }
    return new DagDocument(
        dag.id().isEmpty() ? null : dag.id(),
        problems.errorCount() == 0 || despiteErrors ? dag : null,
        text,
        node.line(),
        problems.all());
  }

  /** It is better to show no slots than wrong ones. */
  private static Dag withoutTimetable(Dag dag) {
    var none =
        new Dag.Scheduling(
            dag.scheduling().zone(),
            null,
            List.of(),
            null,
            null,
            false,
            null,
            false,
            dag.scheduling().allowManual());
    return new Dag(
        dag.id(),
        dag.about(),
        none,
        dag.concurrency(),
        dag.timeliness(),
        dag.params(),
        dag.callbacks(),
        dag.tasks());
  }

  private Dag dag() {
    Map<String, @Nullable Object> params = params(root.get("params"));
    Set<String> taskIds =
        root.get("tasks").entries().stream()
            .map(Field::name)
            .collect(Collectors.toCollection(LinkedHashSet::new));
    Field schedule = root.get("schedule");
    var templates =
        new TemplateChecks(
            new Offered(
                params,
                schedule.isSet() && !schedule.is("none"),
                taskIds,
                ScheduleReader.usesPlugin(schedule)));
    var jobs = new JobReader(root, templates);
    List<Task> tasks =
        new TaskReader(root.get("default_args"), jobs, taskIds, root.get("priority"))
            .read(root.get("tasks"));
    var concurrency =
        new Dag.Concurrency(
            root.get("max_active_runs").number(1, 1_000_000).orElse(DEFAULT_LIMIT),
            root.get("max_active_tasks").number(1, 1_000_000).orElse(DEFAULT_LIMIT),
            root.get("depends_on_previous_run").flag(false));
    boolean cumulative =
        concurrency.dependsOnPreviousRun()
            || tasks.stream().anyMatch(task -> task.order().looksAtPreviousRun());
    var timeliness =
        new Dag.Timeliness(
            root.get("sla").positiveDuration().orElse(null),
            root.get("deadline").positiveDuration().orElse(null),
            root.get("dagrun_timeout").positiveDuration().orElse(null),
            longRunning(root.get("long_running")));
    var dag =
        new Dag(
            root.get("dag_id").required().as(Scalars::id).orElse(""),
            about(),
            scheduling(cumulative),
            concurrency,
            timeliness,
            params,
            jobs.callbacks(null, root::get),
            tasks);
    jobs.warnOfUnusedDefaults();
    OutputChecks.check(tasks, jobs.outputUses());
    new Plausibility(root, dag, surroundings).check();
    return dag;
  }

  private Dag.About about() {
    List<String> tags = root.get("tags").each(Scalars::label).stream().distinct().toList();
    if (tags.size() > Limits.TAGS) {
      root.get("tags").error("there are more than the limit of " + Limits.TAGS, null);
    }
    return new Dag.About(
        root.get("description").text().orElse(null),
        root.get("owner").as(Scalars::label).orElse(null),
        tags);
  }

  private Dag.Scheduling scheduling(boolean cumulative) {
    OffsetDateTime startOnClock =
        root.get("start_date").as(text -> Times.parseOnClock(text, zone)).orElse(null);
    Instant start = startOnClock == null ? null : startOnClock.toInstant();
    Instant end = root.get("end_date").as(text -> Times.parseEnd(text, zone)).orElse(null);
    Field schedule = root.get("schedule");
    Field after = schedule.get("after");
    if (after.isWritten() && schedule.withKeys(List.of("after")).get("after").items().isEmpty()) {
      after.error("it names no DAG", null);
    }
    boolean hasTimetable = schedule.isSet() && !schedule.is("none") && !after.isWritten();
    int errorsBefore = root.problems().errorCount();
    ScheduleSpec timetable =
        hasTimetable ? new ScheduleReader(zone, startOnClock, days).read(schedule) : null;
    hasUnreadableTimetable = root.problems().errorCount() > errorsBefore;
    return new Dag.Scheduling(
        zone,
        timetable,
        after.each(Scalars::id).stream().distinct().toList(),
        start,
        end,
        root.get("catchup").flag(cumulative),
        root.get("max_lateness").positiveDuration().orElse(null),
        root.get("start_paused").flag(false),
        root.get("allow_manual").flag(true));
  }

  private static Map<String, @Nullable Object> params(Field field) {
    Map<String, @Nullable Object> params = field.plainMapping();
    field.entries().forEach(param -> param.attempt(() -> Scalars.id(param.name())));
    field
        .leaves()
        .filter(leaf -> leaf.plain() instanceof String text && text.matches("(?s).*\\{\\{.*}}.*"))
        .forEach(
            leaf ->
                leaf.warn(
                    "a param is no template, so its braces stay as they are",
                    "write the template in the action that uses it"));
    if (!params.isEmpty() && Json.write(params).getBytes(UTF_8).length > Limits.VALUES_BYTES) {
      field.error("they are over the limit of " + (Limits.VALUES_BYTES >> 10) + " KB", null);
    }
    return params;
  }

  private static Dag.LongRunning longRunning(Field field) {
    Dag.LongRunning usual = Dag.LongRunning.DEFAULT;
    boolean enabled =
        field.isMapping()
            ? field.withKeys(List.of("factor", "window", "min_runs", "min_excess")).isSet()
            : field.flag(true);
    return new Dag.LongRunning(
        enabled,
        field.get("factor").as(Scalars::factor).orElse(usual.factor()),
        field.get("window").as(DagReader::windowDays).orElse(usual.windowDays()),
        field.get("min_runs").number(1, 100).orElse(usual.minRuns()),
        field.get("min_excess").duration().orElse(usual.minExcess()));
  }

  private static int windowDays(String text) {
    Duration window = Durations.parse(text);
    if (!Durations.isWholeDays(window) || window.toDays() > 400) {
      throw new InvalidValue("expected whole days, 400 at most, but found '" + text + "'");
    }
    return (int) window.toDays();
  }

  /**
   * Replaces each {@code file: …} with {@code dates: […]}, which fits in block and flow style
   * alike.
   */
  private String withDatesInlined(YamlText.Document document) {
    String text = document.text();
    var result = new StringBuilder();
    int done = 0;
    for (DaysReader.Inlined file : days.inlined()) {
      result.append(text, done, text.offsetByCodePoints(0, file.start() - document.start()));
      result.append(
          file.dates().stream().map(LocalDate::toString).collect(joining(", ", "dates: [", "]")));
      done = text.offsetByCodePoints(0, Math.max(file.start(), file.end()) - document.start());
    }
    return result.append(text, done, text.length()).toString();
  }
}

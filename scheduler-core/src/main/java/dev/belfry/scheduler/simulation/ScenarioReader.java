package dev.belfry.scheduler.simulation;

import static java.util.Comparator.comparing;

import dev.belfry.client.CommandClient;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.Reprocess;
import dev.belfry.events.TaskState;
import dev.belfry.model.Plugins;
import dev.belfry.model.document.DagDocument;
import dev.belfry.model.document.DagFiles;
import dev.belfry.model.document.DagReader;
import dev.belfry.model.text.Field;
import dev.belfry.model.text.Node;
import dev.belfry.model.text.Problems;
import dev.belfry.model.text.Scalars;
import dev.belfry.model.text.Times;
import dev.belfry.model.text.YamlText;
import dev.belfry.protocol.Publication;
import dev.belfry.scheduler.engine.state.Owner;
import dev.belfry.schemas.Json;
import dev.belfry.text.InvalidValue;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a scenario file. A time without an offset is in UTC, except in a command, where it is in
 * the DAG's zone.
 */
public final class ScenarioReader {
  /**
   * What a file came to.
   *
   * @param scenario null if there are errors
   * @param messages errors and warnings, each with its file and line
   */
  public record Result(@Nullable Scenario scenario, List<String> messages) {}

  private static final int MAX_BYTES = 64 * 1024 * 1024;
  private static final List<String> STEPS =
      List.of(
          "scheduler_down",
          "publish",
          "pause",
          "resume",
          "delete",
          "trigger",
          "backfill",
          "cancel",
          "clear",
          "mark",
          "pool");

  private final Path file;
  private final DagReader.Surroundings surroundings;
  private final List<String> messages = new ArrayList<>();
  private final Unused unused;
  private final KnownIds known;
  private boolean hasInvalidDag;
  private int commands;

  private ScenarioReader(Path file, DagReader.Surroundings surroundings, Unused unused) {
    this.file = file;
    this.surroundings = surroundings;
    this.unused = unused;
    this.known = new KnownIds(unused);
  }

  public static Result read(Path file, Plugins plugins) {
    List<YamlText.Document> documents;
    try {
      documents = YamlText.parse(YamlText.read(file), MAX_BYTES);
    } catch (InvalidValue e) {
      return new Result(null, List.of(file + ": " + e.getMessage()));
    }
    if (documents.isEmpty() || (documents.size() > 1 && documents.get(0).root() != null)) {
      return new Result(
          null, List.of(file + ": expected one document, but found " + documents.size()));
    }
    Problems problems = documents.get(0).problems();
    Node node = documents.get(0).root();
    if (node == null) {
      return new Result(
          null, problems.all().stream().map(problem -> problem.describe(file.toString())).toList());
    }
    Field root = Field.root("the scenario", node, problems);
    if (root.get("dag_id").isSet()) {
      return new Result(
          null,
          List.of(
              file
                  + ": this is a DAG, not a scenario\n  hint: a scenario has from, until and dags: ["
                  + file.getFileName()
                  + "]"));
    }
    Instant from = time(root.get("from").required()).orElse(Instant.EPOCH);
    var reader =
        new ScenarioReader(
            file,
            new DagReader.Surroundings(null, plugins, from).beside(file),
            new Unused(!root.get("expect").items().isEmpty()));
    Scenario scenario =
        reader.scenario(
            root.withKeys(List.of("from", "until", "workers", "dags", "tasks", "steps", "expect")),
            from);
    problems.all().forEach(problem -> reader.messages.add(problem.describe(file.toString())));
    return new Result(
        problems.errorCount() == 0 && !reader.hasInvalidDag ? scenario : null, reader.messages);
  }

  private Scenario scenario(Field root, Instant from) {
    Instant until =
        root.get("until")
            .required()
            .as(text -> Times.parseEnd(text, ZoneOffset.UTC))
            .orElse(Instant.MAX);
    if (until.isBefore(from)) {
      root.get("until").error("it is before from", null);
    }
    List<Scenario.Step> steps = new ArrayList<>(firstPublications(root.get("dags"), from));
    for (Field step : root.get("steps").items()) {
      Instant at = time(step.get("at").required()).orElse(from);
      if (at.isBefore(from)) {
        step.get("at").error("it is before from", null);
      }
      if (at.isAfter(until)) {
        unused.report(
            step.get("at"),
            "it is after until, so it never happens",
            "move until, or remove the step");
      }
      steps.addAll(step(step, at));
    }
    steps.sort(comparing(Scenario.Step::at));
    root.get("tasks").items().forEach(known::check);
    root.get("expect").items().forEach(expectation -> known.check(expectation.get("where")));
    return new Scenario(
        from,
        until,
        root.get("workers").number(1, 1_000_000).orElse(null),
        steps,
        RuleReader.readAll(root.get("tasks"), unused),
        root.get("expect").items().stream().map(ExpectationReader::read).toList());
  }

  private List<Scenario.Send> firstPublications(Field dags, Instant from) {
    Map<String, Scenario.Send> byId = new LinkedHashMap<>();
    for (Field source : dags.required().items()) {
      for (Scenario.Send send : publications(source, from, true)) {
        Scenario.Send earlier = byId.put(send.owner(), send);
        if (earlier != null && !earlier.equals(send) && !hasInvalidDag) {
          source.error(
              "the DAG '" + send.owner() + "' is defined twice, and only the last would run",
              "give each its own dag_id, or publish the second in a step");
        }
      }
    }
    return List.copyOf(byId.values());
  }

  /** A step may publish an invalid document, to show what then happens. */
  private List<Scenario.Send> publications(Field source, Instant at, boolean mustBeValid) {
    List<DagFiles.Entry> entries =
        source.isMapping()
            ? List.of(new DagFiles.Entry(file, DagReader.readInline(source, surroundings)))
            : source.as(this::beside).map(path -> documentsIn(path, source)).orElse(List.of());
    List<Scenario.Send> steps = new ArrayList<>();
    for (DagFiles.Entry entry : entries) {
      DagDocument document = entry.document();
      if (mustBeValid || document.dagId() == null || document.dag() != null) {
        document
            .problems()
            .forEach(problem -> messages.add(problem.describe(entry.file().toString())));
        hasInvalidDag |= document.dag() == null;
      }
      if (document.dagId() != null) {
        known.add(document.dagId(), document.dag());
        steps.add(
            new Scenario.Send(
                at,
                document.dagId(),
                Publication.newBuilder().setDocument(document.text()).build()));
      }
    }
    return steps;
  }

  private List<DagFiles.Entry> documentsIn(Path path, Field source) {
    DagFiles.Scan scan = DagFiles.scan(List.of(path), surroundings);
    messages.addAll(scan.warnings());
    if (scan.entries().isEmpty()) {
      unused.report(source, "there is no DAG in " + path, null);
    }
    return scan.entries();
  }

  private Path beside(String name) {
    try {
      return file.resolveSibling(name);
    } catch (InvalidPathException e) {
      throw new InvalidValue("'" + name + "' is no file name");
    }
  }

  private List<Scenario.Step> step(Field step, Instant at) {
    List<Field> given =
        STEPS.stream()
            .map(step.withKeys(Stream.concat(Stream.of("at"), STEPS.stream()).toList())::get)
            .filter(Field::isSet)
            .toList();
    if (given.size() != 1) {
      step.error("a step does one thing", "use one of " + String.join(", ", STEPS));
      return List.of();
    }
    Field what = given.get(0);
    return switch (what.name()) {
      case "scheduler_down" ->
          List.of(new Scenario.Outage(at, at.plus(what.duration().orElse(Duration.ZERO))));
      case "publish" -> List.copyOf(publications(what, at, false));
      case "pool" -> {
        Command command = command(CommandKind.SET_POOL, "");
        command.setSlots(
            what.withKeys(List.of("name", "slots"))
                .get("slots")
                .required()
                .number(0, 1_000_000)
                .orElse(0));
        yield List.of(
            new Scenario.Send(
                at,
                new Owner.OfPool(what.get("name").required().as(Scalars::id).orElse("")).key(),
                command));
      }
      default -> {
        Command command = command(what);
        yield List.of(new Scenario.Send(at, command.getDagId(), command));
      }
    };
  }

  private Command command(Field what) {
    List<String> keys =
        switch (what.name()) {
          case "trigger" -> List.of("dag_id", "run_id", "logical_date", "params");
          case "backfill" -> List.of("dag_id", "from", "to", "reprocess", "max_active_runs");
          case "cancel" -> List.of("dag_id", "run_id");
          case "clear" -> List.of("dag_id", "run_id", "tasks", "from", "to", "latest");
          case "mark" -> List.of("dag_id", "run_id", "task_id", "state");
          default -> List.of("dag_id");
        };
    CommandKind kind =
        !what.name().equals("mark")
            ? CommandKind.valueOf(what.name().toUpperCase(Locale.ROOT))
            : what.get("state")
                .required()
                .choice(List.of(TaskState.SUCCESS, TaskState.FAILED))
                .map(state -> CommandKind.valueOf("MARK_" + state))
                .orElse(CommandKind.UNKNOWN);
    Command command =
        command(
            kind,
            (what.isMapping() ? what.withKeys(keys).get("dag_id").required() : what)
                .as(Scalars::id)
                .orElse(""));
    command.setRunId(what.get("run_id").text().orElse(null));
    command.setLogicalDate(what.get("logical_date").as(ScenarioReader::validTime).orElse(null));
    command.setParams(Json.write(what.get("params").plainMapping()));
    command.setTasks(what.get(what.name().equals("mark") ? "task_id" : "tasks").each(Scalars::id));
    command.setFrom(what.get("from").as(ScenarioReader::validTime).orElse(null));
    command.setTo(what.get("to").as(ScenarioReader::validTime).orElse(null));
    command.setReprocess(
        what.get("reprocess")
            .choice(List.of(Reprocess.NONE, Reprocess.FAILED, Reprocess.ALL))
            .orElse(null));
    command.setLatest(what.get("latest").flag(false));
    command.setMaxActiveRuns(what.get("max_active_runs").number(1, 1_000_000).orElse(null));
    return command;
  }

  private Command command(CommandKind kind, String dagId) {
    Command command = CommandClient.command(kind, dagId);
    command.setCommandId("step-" + ++commands);
    return command;
  }

  static Optional<Instant> time(Field field) {
    return field.as(text -> Times.parse(text, ZoneOffset.UTC));
  }

  private static String validTime(String text) {
    Times.parse(text, ZoneOffset.UTC);
    return text;
  }
}

package dev.belfry.cli.offline;

import dev.belfry.cli.common.Documents;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.CommandClient;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.model.ActionSpec;
import dev.belfry.model.Dag;
import dev.belfry.model.StoredForm;
import dev.belfry.model.Task;
import dev.belfry.model.document.DagDocument;
import dev.belfry.model.document.DagFiles;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.Grant;
import dev.belfry.templates.Template;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import dev.belfry.worker.ActionResult;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code render} and {@code run} are both told: which DAG, and the run to make of it. */
final class LocalOptions {
  @Parameters(index = "0", paramLabel = "FILE")
  Path file = Path.of("");

  @Parameters(index = "1", arity = "0..1", paramLabel = "TASK", description = "Default: all.")
  @Nullable String task;

  @Option(names = "--dag", paramLabel = "ID", description = "Picks one from a file of several.")
  @Nullable String dag;

  @Option(names = "--logical-date", paramLabel = "T", description = "Default: now.")
  @Nullable String logicalDate;

  @Option(
      names = {"-p", "--param"},
      paramLabel = "NAME=VALUE",
      description = "Read as the type of the param's default; a list or a mapping as JSON.")
  Map<String, String> params = new LinkedHashMap<>();

  @Option(
      names = "--output",
      paramLabel = "TASK.KEY=VALUE",
      description = "Stands in for that task, which does not run.")
  Map<String, String> outputs = new LinkedHashMap<>();

  /** The chosen documents, whose problems have been reported. */
  List<DagDocument> documents(Terminal terminal, Settings settings) {
    List<DagFiles.Entry> all = Documents.readQuietly(List.of(file), terminal, settings);
    List<DagFiles.Entry> chosen =
        all.stream().filter(entry -> dag == null || dag.equals(entry.document().dagId())).toList();
    if (dag != null && chosen.isEmpty()) {
      all.forEach(entry -> Documents.report(entry, terminal));
      List<String> ids =
          all.stream().map(entry -> entry.document().dagId()).filter(Objects::nonNull).toList();
      throw new InvalidValue(
          file + " has no DAG '" + dag + "'", Spelling.hint(dag, ids).orElse(null));
    }
    chosen.forEach(entry -> Documents.report(entry, terminal));
    return chosen.stream().map(DagFiles.Entry::document).toList();
  }

  /** Whether the options speak of one DAG in particular. */
  boolean needOneDag() {
    return task != null || !outputs.isEmpty();
  }

  void requireOne(List<DagDocument> documents) {
    if (documents.size() > 1) {
      throw new Subcommand.WrongUsage(
          file + " has " + documents.size() + " DAGs; pick one with --dag");
    }
  }

  boolean wants(String taskId) {
    return task == null || task.equals(taskId);
  }

  Command trigger(Dag chosen) {
    Command command = CommandClient.command(CommandKind.TRIGGER, chosen.id());
    command.setTextParams(params);
    command.setLogicalDate(logicalDate);
    return command;
  }

  /** By task. An id may itself hold dots, so the longest that fits is meant. */
  Map<String, Map<String, String>> givenOutputs(Dag chosen) {
    Map<String, Map<String, String>> given = new TreeMap<>();
    outputs.forEach(
        (name, value) -> {
          String id =
              chosen.tasks().stream()
                  .map(Task::id)
                  .filter(
                      candidate ->
                          name.startsWith(candidate + ".")
                              && name.length() > candidate.length() + 1)
                  .max(Comparator.comparingInt(String::length))
                  .orElseThrow(
                      () ->
                          new InvalidValue(
                              "--output " + name + " names no task of " + chosen.id(),
                              "write TASK.KEY=VALUE"));
          given
              .computeIfAbsent(id, key -> new TreeMap<>())
              .put(name.substring(id.length() + 1), value);
        });
    return given;
  }

  /** The result of a task that does not run. */
  static AttemptResult standIn(Grant grant, Map<String, Map<String, String>> given) {
    Map<String, String> outputs =
        new HashMap<>(given.getOrDefault(grant.getAttempt().getTaskId(), Map.of()));
    if (StoredForm.readAction(grant.getAction()) instanceof ActionSpec.Http) {
      outputs.putIfAbsent(ActionSpec.Http.STATUS, "200");
    }
    AttemptResult result =
        ActionResult.of(AttemptOutcome.SUCCESS, null)
            .report(grant.getAttempt(), grant.getWorker(), Instant.now(), Duration.ZERO);
    result.setOutputs(outputs);
    return result;
  }

  /** A task that did not run has written only what the options give it. */
  static String withHint(String error) {
    return error.replace(Template.UNWRITTEN_OUTPUT, "give it with --output TASK.KEY=VALUE");
  }
}

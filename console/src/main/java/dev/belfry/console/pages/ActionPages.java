package dev.belfry.console.pages;

import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.CommandResult;
import dev.belfry.commands.Reprocess;
import dev.belfry.commands.Verdict;
import dev.belfry.console.api.Sender;
import dev.belfry.console.query.DagQueries;
import dev.belfry.console.query.Queries;
import dev.belfry.model.text.Scalars;
import dev.belfry.schemas.AvroJson;
import dev.belfry.schemas.CommandClient;
import dev.belfry.schemas.Json;
import dev.belfry.text.Spelling;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;

/**
 * The forms that change things. Each shows the scheduler's answer to a dry run before it can be
 * confirmed.
 */
public final class ActionPages {
  /** Its name in lower case, with dashes, is its address. */
  public enum Deed {
    TRIGGER("Trigger", CommandKind.TRIGGER),
    BACKFILL("Backfill", CommandKind.BACKFILL),
    CANCEL_BACKFILL("Cancel backfills", CommandKind.CANCEL_BACKFILL),
    CLEAR("Clear", CommandKind.CLEAR),
    CANCEL("Cancel", CommandKind.CANCEL),
    MARK_SUCCESS("Mark success", CommandKind.MARK_SUCCESS),
    MARK_FAILED("Mark failed", CommandKind.MARK_FAILED),
    PAUSE("Pause", CommandKind.PAUSE),
    RESUME("Resume", CommandKind.RESUME),
    RETRY("Retry", CommandKind.RETRY_DEAD_LETTERS),
    POOL("Resize", CommandKind.SET_POOL);

    public final String label;
    final CommandKind kind;

    Deed(String label, CommandKind kind) {
      this.label = label;
      this.kind = kind;
    }

    public String path() {
      return "/do/" + AvroJson.word(this).replace('_', '-');
    }
  }

  /** A field of a form. It is a list to choose from if it has choices. */
  public record Input(String name, String label, String value, List<String> choices, String hint) {}

  private static final String PARAM = "param.";

  private final Queries queries;
  private final Sender sender;
  private final Renderer renderer;

  public ActionPages(Queries queries, Sender sender, Renderer renderer) {
    this.queries = queries;
    this.sender = sender;
    this.renderer = renderer;
  }

  public void addTo(RoutesConfig routes) {
    for (Deed deed : Deed.values()) {
      routes.get(
          deed.path(), context -> show(context, deed, valuesOf(context.queryParamMap()), false));
      routes.post(deed.path(), context -> submit(context, deed, valuesOf(context.formParamMap())));
    }
  }

  private void submit(Context context, Deed deed, Map<String, String> values) {
    CommandResult result =
        values.containsKey("confirm") ? sender.send(commandOf(deed, values)) : null;
    if (result == null || result.getVerdict() == Verdict.REFUSED) {
      show(context, deed, values, true);
    } else {
      String back = values.getOrDefault("back", "");
      context.redirect(
          back.matches("/(\\w[\\w%/:.+=&?*-]*)?")
              ? back
              : Links.run(result.getDagId(), result.getRunId()),
          HttpStatus.SEE_OTHER);
    }
  }

  private void show(Context context, Deed deed, Map<String, String> values, boolean submitted) {
    List<Input> inputs = inputsOf(deed, values);
    Map<String, String> fixed = new TreeMap<>(values);
    fixed.keySet().retainAll(List.of("dag", "run", "task", "callback", "pool", "back"));
    Command dryRun = commandOf(deed, values);
    dryRun.setDryRun(true);
    dryRun.setCommandId(UUID.randomUUID().toString());
    Optional<CommandResult> preview =
        submitted || inputs.isEmpty() ? Optional.of(sender.send(dryRun)) : Optional.empty();
    renderer.page(
        context,
        "action",
        Map.of(
            "deed",
            deed,
            "fixed",
            fixed,
            "inputs",
            inputs,
            "preview",
            preview,
            "commandId",
            UUID.randomUUID().toString()));
  }

  private List<Input> inputsOf(Deed deed, Map<String, String> values) {
    if (deed != Deed.TRIGGER && deed != Deed.BACKFILL) {
      return List.of();
    }
    DagQueries.DagInfo dag = queries.dags().get(values.getOrDefault("dag", ""));
    List<Input> inputs = new ArrayList<>();
    if (deed == Deed.TRIGGER) {
      dag.params()
          .forEach(
              (name, usual) ->
                  inputs.add(
                      new Input(
                          PARAM + name,
                          name,
                          Json.plainText(usual),
                          usual instanceof Boolean ? List.of("true", "false") : List.of(),
                          usual == null
                              ? "Required"
                              : usual instanceof Number
                                  ? "A number"
                                  : usual instanceof String || usual instanceof Boolean
                                      ? ""
                                      : "As JSON")));
      inputs.add(
          new Input(
              "logical_date",
              "Logical date",
              "",
              List.of(),
              "Now, if empty. In " + dag.timezone()));
      inputs.add(
          new Input("run_id", "Run id", "", List.of(), "Made from the logical date, if empty"));
    } else {
      inputs.add(
          new Input(
              "from",
              "From",
              "",
              List.of(),
              "A date such as 2026-03-01, or a time, in " + dag.timezone()));
      inputs.add(new Input("to", "To", "", List.of(), "Included"));
      inputs.add(
          new Input(
              "reprocess", "Rerun existing runs", "none", List.of("none", "failed", "all"), ""));
      inputs.add(
          new Input(
              "max_active_runs",
              "Runs at once",
              "",
              List.of(),
              "Half of the DAG's max_active_runs, if empty"));
    }
    return inputs.stream()
        .map(
            input ->
                new Input(
                    input.name(),
                    input.label(),
                    values.getOrDefault(input.name(), input.value()),
                    input.choices(),
                    input.hint()))
        .toList();
  }

  private Command commandOf(Deed deed, Map<String, String> values) {
    Function<String, Optional<String>> given =
        name ->
            Optional.ofNullable(values.get(name))
                .map(String::strip)
                .filter(text -> !text.isEmpty());
    Command command = CommandClient.command(deed.kind, values.getOrDefault("dag", ""));
    // A second click sends the same id, and so changes nothing.
    given.apply("command_id").ifPresent(command::setCommandId);
    command.setRunId(given.apply("run").or(() -> given.apply("run_id")).orElse(null));
    command.setTasks(given.apply("task").stream().toList());
    command.setLogicalDate(given.apply("logical_date").orElse(null));
    command.setFrom(given.apply("from").orElse(null));
    command.setTo(given.apply("to").orElse(null));
    command.setReprocess(
        given
            .apply("reprocess")
            .map(text -> Spelling.choice(text, List.of(Reprocess.values())))
            .orElse(null));
    command.setMaxActiveRuns(
        given
            .apply("max_active_runs")
            .map(text -> Scalars.number(text, 1, 1_000_000))
            .orElse(null));
    command.setCallbackId(given.apply("callback").orElse(null));
    command.setPool(given.apply("pool").orElse(null));
    command.setSlots(
        given.apply("slots").map(text -> Scalars.number(text, 0, 1_000_000)).orElse(null));
    if (deed == Deed.TRIGGER) {
      command.setTextParams(changedParams(queries.dags().get(command.getDagId()), values));
    }
    return command;
  }

  /**
   * A field that was left as it was is not sent, since a form drops line breaks and cannot say
   * null.
   */
  private static Map<String, String> changedParams(
      DagQueries.DagInfo dag, Map<String, String> values) {
    Map<String, String> changed = new HashMap<>();
    dag.params()
        .forEach(
            (name, usual) ->
                Optional.ofNullable(values.get(PARAM + name))
                    .filter(text -> !text.equals(Json.plainText(usual).replaceAll("\\R", "")))
                    .ifPresent(text -> changed.put(name, text)));
    return changed;
  }

  private static Map<String, String> valuesOf(Map<String, List<String>> parameters) {
    Map<String, String> values = new HashMap<>();
    parameters.forEach(
        (name, all) -> all.stream().findFirst().ifPresent(first -> values.put(name, first)));
    return values;
  }
}

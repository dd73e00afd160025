package dev.belfry.console.api;

import com.fasterxml.jackson.databind.JsonMappingException;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.CommandResult;
import dev.belfry.commands.Verdict;
import dev.belfry.schemas.AvroJson;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import dev.belfry.text.InvalidValue;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The endpoints that send a command, and answer with the scheduler's verdict. */
record CommandEndpoints(Sender sender) {
  record Outcome(
      String commandId,
      String verdict,
      String message,
      List<String> details,
      @Nullable String runId,
      boolean dryRun,
      @Nullable String plan) {}

  List<Endpoint> all() {
    return List.of(
        command(
            "POST",
            Api.DAG + "/trigger",
            "Start a run",
            "run_id logical_date params",
            CommandKind.TRIGGER),
        command("POST", Api.DAG + "/pause", "Stop creating scheduled runs", "", CommandKind.PAUSE),
        command("POST", Api.DAG + "/resume", "Create them again", "", CommandKind.RESUME),
        command("DELETE", Api.DAG, "Remove a DAG and cancel its runs", "", CommandKind.DELETE),
        command(
            "POST",
            Api.DAG + "/backfill",
            "Run past slots",
            "from to reprocess max_active_runs",
            CommandKind.BACKFILL),
        command(
            "POST",
            Api.DAG + "/cancel-backfills",
            "Stop one of its backfills, or all",
            "backfill_id",
            CommandKind.CANCEL_BACKFILL),
        command(
            "POST",
            Api.DAG + "/clear",
            "Clear the runs in a range",
            "from to tasks",
            CommandKind.CLEAR),
        command(
            "POST",
            Api.DAG + "/retry-dead-letters",
            "Send one dead letter again, or the DAG's first thousand",
            "callback_id",
            CommandKind.RETRY_DEAD_LETTERS),
        command(
            "POST",
            Api.DAG + "/discard-dead-letters",
            "Drop one dead letter, or the DAG's first thousand",
            "callback_id",
            CommandKind.DISCARD_DEAD_LETTERS),
        command("POST", Api.RUN + "/cancel", "Stop a run", "", CommandKind.CANCEL),
        command("POST", Api.RUN + "/clear", "Run tasks again", "tasks", CommandKind.CLEAR),
        command(
            "POST",
            Api.RUN + "/mark-success",
            "Declare a run or tasks to have succeeded",
            "tasks",
            CommandKind.MARK_SUCCESS),
        command(
            "POST",
            Api.RUN + "/mark-failed",
            "Declare a run or tasks to have failed",
            "tasks",
            CommandKind.MARK_FAILED),
        command("PUT", "/pools/{pool}", "Size a pool", "slots", CommandKind.SET_POOL));
  }

  private Endpoint command(
      String method, String path, String summary, String fields, CommandKind kind) {
    List<String> allowed = Endpoint.words(fields + " dry_run plan command_id");
    return new Endpoint(
        method,
        path,
        summary,
        List.of(),
        allowed,
        Outcome.class,
        false,
        given -> {
          Command command =
              bodyOf(given.context().body(), allowed)
                  .toCommand(kind, given.context().pathParamMap());
          CommandResult result = sender.send(List.of(command)).get(0);
          given.context().status(result.getVerdict() == Verdict.REFUSED ? 409 : 200);
          return new Outcome(
              result.getCommandId(),
              AvroJson.word(result.getVerdict()),
              result.getMessage(),
              result.getDetails(),
              result.getRunId(),
              result.getDryRun(),
              result.getPlan());
        });
  }

  private static CommandBody bodyOf(String json, List<String> allowed) {
    try {
      Map<String, @Nullable Object> fields = json.isBlank() ? Map.of() : Json.readObject(json);
      Api.requireKnown(fields.keySet(), allowed, "field");
      return Api.MAPPER.convertValue(fields, CommandBody.class);
    } catch (BelfryException e) {
      throw new InvalidValue(BelfryException.describe(e));
    } catch (IllegalArgumentException e) {
      String field =
          e.getCause() instanceof JsonMappingException cause && !cause.getPath().isEmpty()
              ? cause.getPath().get(0).getFieldName()
              : "a field";
      throw new InvalidValue(field + " has the wrong type");
    }
  }
}

package dev.belfry.console.api;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.client.CommandClient;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.Reprocess;
import dev.belfry.schemas.Json;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The JSON body of a request that becomes a command. Each endpoint takes some of these fields. */
record CommandBody(
    @Nullable String commandId,
    @Nullable Boolean dryRun,
    @Nullable String runId,
    @Nullable String logicalDate,
    @Nullable Map<String, @Nullable Object> params,
    @Nullable List<String> tasks,
    @Nullable String from,
    @Nullable String to,
    @Nullable String reprocess,
    @Nullable Integer maxActiveRuns,
    @Nullable Integer slots,
    @Nullable String callbackId,
    @Nullable String backfillId,
    @Nullable String plan) {

  Command toCommand(CommandKind kind, Map<String, String> path) {
    if (tasks != null && tasks.stream().anyMatch(Objects::isNull)) {
      throw new InvalidValue("tasks must be a list of ids");
    }
    Command command = CommandClient.command(kind, path.getOrDefault("dag_id", ""));
    command.setCommandId(requireNonNullElse(commandId, command.getCommandId()));
    command.setDryRun(Boolean.TRUE.equals(dryRun));
    command.setRunId(path.getOrDefault("run_id", runId));
    command.setLogicalDate(logicalDate);
    command.setParams(Json.write(requireNonNullElse(params, Map.of())));
    command.setTasks(requireNonNullElse(tasks, List.of()));
    command.setFrom(from);
    command.setTo(to);
    command.setReprocess(
        reprocess == null
            ? null
            : Spelling.choice(reprocess, List.of(Reprocess.NONE, Reprocess.FAILED, Reprocess.ALL)));
    command.setMaxActiveRuns(maxActiveRuns);
    command.setPool(path.get("pool"));
    command.setSlots(slots);
    command.setCallbackId(callbackId);
    command.setBackfillId(backfillId);
    command.setPlan(plan);
    return command;
  }
}

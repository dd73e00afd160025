package dev.belfry.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.belfry.client.CommandClient;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.schemas.Json;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** {@code belfry up}, as it comes. */
final class BelfryContender implements Contender {
  static final int WIDE_RUNS = 20;

  private final Installation belfry;
  private final Program up;
  private final CommandClient client;

  BelfryContender(Installation belfry) {
    this.belfry = belfry;
    this.up = belfry.up();
    this.client = new CommandClient(belfry.cluster(), Program.TIMEOUT);
    IntStream.range(0, WIDE_DAGS)
        .forEach(number -> belfry.publish("wide" + number, tasks(WIDTH, task -> stamp("wide"))));
    belfry.publish(
        "chain",
        "on_success_callback: {"
            + stamp("callback")
            + "}\n"
            + tasks(
                LENGTH, task -> stamp("chain") + (task == 0 ? "" : ", upstream: t" + (task - 1))));
    belfry.publish(
        "slot",
        "start_paused: true\nschedule: {every: "
            + SLOT_SECONDS
            + "s}\n"
            + tasks(1, task -> stamp("slot")));
  }

  static String tasks(int count, IntFunction<String> keys) {
    return IntStream.range(0, count)
        .mapToObj(task -> "  t" + task + ": {" + keys.apply(task) + "}\n")
        .collect(joining("", "tasks:\n", ""));
  }

  private String stamp(String file) {
    return "shell: " + Json.write(SharedWork.stamp(belfry.folder.resolve(file)));
  }

  static void trigger(CommandClient client, List<String> dags, int times) {
    client.send(
        IntStream.range(0, times)
            .boxed()
            .flatMap(round -> dags.stream())
            .map(
                dag -> {
                  Command command = CommandClient.command(CommandKind.TRIGGER, dag);
                  command.setRunId(command.getCommandId());
                  return command;
                })
            .toList());
  }

  @Override
  public void trigger(List<String> dags, int times) {
    trigger(client, dags, times);
  }

  @Override
  public void setSlotPaused(boolean paused) {
    client.send(CommandClient.command(paused ? CommandKind.PAUSE : CommandKind.RESUME, "slot"));
  }

  @Override
  public List<Long> processes() {
    return List.of(up.pid());
  }

  @Override
  public void close() {
    client.close();
    up.terminate();
  }
}

package dev.belfry.cli.control;

import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.CommandClient;
import dev.belfry.client.TopicReader;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.protocol.PoolStatus;
import dev.belfry.scheduler.engine.state.Owner;
import dev.belfry.schemas.AvroJson;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "pool",
    description = "Set how many tasks of a pool may run at once, or list the pools.")
public final class PoolCommand implements Subcommand {
  @Parameters(index = "0", arity = "0..1", paramLabel = "NAME")
  @Nullable String name;

  @Parameters(index = "1", arity = "0..1", paramLabel = "SLOTS")
  @Nullable Integer permits;

  @Mixin Sending sending = new Sending();

  private record Row(String name, PoolStatus status) {}

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    if (permits != null) {
      Command command = CommandClient.command(CommandKind.SET_POOL, "");
      command.setPool(name);
      command.setSlots(permits);
      return Sending.accepted(sending.send(command, terminal, settings));
    }
    List<Row> pools =
        TopicReader.statuses(
                settings.runningCluster(), name == null ? null : new Owner.OfPool(name).key())
            .stream()
            .flatMap(
                status ->
                    Stream.ofNullable(status.getPool())
                        .map(pool -> new Row(Owner.of(status.getOwner()).name(), pool)))
            .toList();
    sending.format.print(
        terminal,
        pools,
        PoolCommand::jsonOf,
        List.of("POOL", "SLOTS", "USED", "WAITING"),
        pool ->
            List.of(
                pool.name(),
                Objects.toString(pool.status().getSlots(), "not set"),
                Integer.toString(pool.status().getUsed()),
                Integer.toString(pool.status().getWaiting())),
        "No pool has been set or used.");
    return true;
  }

  /** The line holds ranks, which mean something only to {@code why}. */
  private static Map<String, @Nullable Object> jsonOf(Row pool) {
    Map<String, @Nullable Object> json = AvroJson.fields("name", pool.name(), pool.status());
    json.remove("line");
    return json;
  }
}

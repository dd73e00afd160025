package dev.belfry.cli.lookup;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.belfry.cli.common.Format;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.cli.control.Sending;
import dev.belfry.client.Cluster;
import dev.belfry.client.CommandClient;
import dev.belfry.client.TopicReader;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.protocol.DeadLetter;
import dev.belfry.protocol.Delivery;
import dev.belfry.schemas.AvroJson;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@CommandLine.Command(
    name = "dead-letters",
    description = "List the callbacks that have used up their retries.",
    subcommands = {DeadLettersCommand.Retry.class, DeadLettersCommand.Discard.class})
public final class DeadLettersCommand implements Subcommand {
  @Option(names = "--dag", paramLabel = "DAG")
  @Nullable String dag;

  @Mixin Format format = new Format();

  private record Row(String dagId, DeadLetter letter) {
    String id() {
      return letter.getDelivery().getCallbackId();
    }

    Map<String, @Nullable Object> event() {
      return Json.readObject(letter.getDelivery().getEvent());
    }
  }

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    format.print(
        terminal,
        read(settings.runningCluster(), dag),
        DeadLettersCommand::asJson,
        List.of("ID", "DAG", "CALLBACK", "RUN", "DIED", "ERROR"),
        row ->
            List.of(
                row.id(),
                row.dagId(),
                row.letter().getDelivery().getCallback().getName(),
                Objects.toString(row.event().get("run_id"), ""),
                row.letter().getDiedAt().truncatedTo(ChronoUnit.SECONDS).toString(),
                row.letter().getError()),
        "There are no dead letters.");
    return true;
  }

  private static List<Row> read(Cluster cluster, @Nullable String dag) {
    return TopicReader.statuses(cluster, dag).stream()
        .flatMap(
            status ->
                Stream.ofNullable(status.getDeadLetter())
                    .map(letter -> new Row(status.getOwner(), letter)))
        .sorted(comparing(row -> row.letter().getDiedAt()))
        .toList();
  }

  private static Map<String, @Nullable Object> asJson(Row row) {
    Delivery delivery = row.letter().getDelivery();
    Map<String, @Nullable Object> json = AvroJson.fields("dag_id", row.dagId(), row.letter());
    json.remove("delivery");
    json.putAll(
        Map.of(
            "callback_id",
            row.id(),
            "callback",
            delivery.getCallback().getName(),
            "attempts",
            delivery.getAttempt(),
            "event",
            row.event()));
    return json;
  }

  @CommandLine.Command(
      name = "retry",
      description = "Send dead letters again, each with all its retries.")
  static final class Retry extends Handling {
    Retry() {
      super(CommandKind.RETRY_DEAD_LETTERS);
    }
  }

  @CommandLine.Command(name = "discard", description = "Drop dead letters for good.")
  static final class Discard extends Handling {
    Discard() {
      super(CommandKind.DISCARD_DEAD_LETTERS);
    }
  }

  abstract static class Handling implements Subcommand {
    private final CommandKind kind;

    @Parameters(paramLabel = "ID", description = "Default: all.")
    List<String> ids = new ArrayList<>();

    @Option(names = "--dag", paramLabel = "DAG")
    @Nullable String dag;

    @Mixin Sending sending = new Sending();

    @ParentCommand @Nullable DeadLettersCommand listing;

    Handling(CommandKind kind) {
      this.kind = kind;
    }

    @Override
    public boolean run(Terminal terminal, Settings settings) {
      List<Row> rows =
          read(settings.runningCluster(), dag != null ? dag : requireNonNull(listing).dag).stream()
              .filter(row -> ids.isEmpty() || ids.contains(row.id()))
              .toList();
      ids.stream()
          .filter(id -> rows.stream().noneMatch(row -> row.id().equals(id)))
          .findFirst()
          .ifPresent(
              id -> {
                throw new BelfryException("there is no dead letter " + id);
              });
      if (rows.isEmpty()) {
        terminal.note("There are no dead letters.");
      }
      return sending.send(rows.stream().map(this::commandFor).toList(), terminal, settings).stream()
          .allMatch(Sending::accepted);
    }

    private Command commandFor(Row row) {
      Command command = CommandClient.command(kind, row.dagId());
      command.setCallbackId(row.id());
      return command;
    }
  }
}
